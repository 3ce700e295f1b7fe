// The context that several moments' tasks have in common.

import { groupBy } from '../../core/group.js';
import type { Moment } from '../../core/moment.js';
import { getDomains, getTask } from '../../store/sessions.js';
import type { Store } from '../../store/store.js';
import type { Redact } from '../../text/redact/redact.js';
import { contextOf } from './context.js';

const MAX_TAG_CHARS = 40;

/** The tags of more than half of the tasks. */
export function sharedTags(store: Store, moments: Moment[], redact: Redact): string[] {
  const { tasks, counts } = countTags(store, moments);
  return counts
    .filter(([tag, count]) => count * 2 > tasks && tag.length <= MAX_TAG_CHARS && redact(tag) === tag)
    .map(([tag]) => tag);
}

/** A key by which similar work sorts together: the commonest code area, then the commonest intent. */
export function topicOf(store: Store, moments: Moment[]): string {
  const counts = countTags(store, moments).counts.sort((a, b) => b[1] - a[1]);
  return ['area:', 'intent:'].map((kind) => counts.find(([tag]) => tag.startsWith(kind))?.[0] ?? '').join(' ');
}

function countTags(store: Store, moments: Moment[]): { tasks: number; counts: [tag: string, count: number][] } {
  const tasks = [...new Set(moments.map((moment) => moment.task))].flatMap((id) => getTask(store, id) ?? []);
  const tags = tasks.flatMap((task) => contextOf(task, getDomains(store, task.project.path)));
  return { tasks: tasks.length, counts: [...groupBy(tags, (tag) => tag)].map(([tag, group]) => [tag, group.length]) };
}
