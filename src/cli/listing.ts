// What the lists of repeats and of mistakes have in common.
import type { Command } from 'commander';
import type { Listed, RepeatFilter } from '../lessons/report/repeats.js';
import { LISTS, type ListName } from '../lessons/review/repeats.js';
import { refillAfter } from '../run/pass/queue.js';
import type { ReadSummary } from '../run/pass/read/read.js';
import { addAnswering, done } from './answer.js';
import { type Flags, SINCE_FLAG } from './flags.js';
import { localDay, nothingFound } from './wording.js';

const BARS = '▁▂▃▄▅▆▇█';
const STANDING: Record<NonNullable<Listed['lesson_status']>, string> = {
  scratch: '',
  pending: 'waiting for review',
  installed: 'has a lesson',
  rejected: 'its lesson was rejected',
};

export function addListCommands(
  parent: Command,
  name: ListName,
  list: (flags: Flags & RepeatFilter) => Promise<void>,
): void {
  const { keep, dismiss, restore } = LISTS[name];
  parent
    .command('list', { isDefault: true })
    .description('the first 20, best first')
    .option('--all', 'take in the rest, and the dismissed')
    .option('--project <text>', 'count only projects whose name or folder holds this text')
    .addOption(SINCE_FLAG)
    .option('--json', 'print JSON')
    .action(list);
  addAnswering(parent, 'keep <id>', 'queue a candidate for it, with no model', {
    work(store, workspace, id: string) {
      const { id: lesson, name, status } = keep(store, workspace, id);
      return { ok: true, action: 'keep', id, lesson, name, status };
    },
    describe: ({ name, status }) =>
      status === 'installed'
        ? `The installed lesson ${name} covers it. Next: "skillmine report ${name}" shows whether it holds.`
        : `${name} is in the queue. Next: "skillmine review".`,
  });
  addAnswering(parent, 'dismiss <id>', 'stop listing it', {
    work: (store, workspace, id: string) =>
      refillAfter(store, workspace, done('dismiss', dismiss(store, workspace, id))),
    describe: (_, id: string) => `Dismissed. "skillmine ${name} restore ${id}" brings it back.`,
  });
  addAnswering(parent, 'restore <id>', 'list a dismissed one again', {
    work: (store, workspace, id: string) => done('restore', restore(store, workspace, id)),
    describe: () => 'It is listed again.',
  });
}

/** Why the list is empty, if that is for want of sessions or because of a filter. */
export function emptyList(noun: string, read: ReadSummary | null, { project, since }: RepeatFilter): string | null {
  if (read?.files === 0) return nothingFound(read.roots);
  return project || since
    ? `No ${noun} matches that project or date. "skillmine projects" lists the projects that were read.`
    : null;
}

export function describeStanding({ id, trend, last, dismissed, lesson_status: status }: Listed, note = ''): string {
  const states = [note, dismissed && 'dismissed', status && STANDING[status]];
  return [id, sparkline(trend), last && `last on ${localDay(last)}`, ...states].filter(Boolean).join('  ');
}

export function describeTrend([first]: Listed[]): string {
  const days = first?.trend_days ?? 1;
  return `Each bar is ${days === 1 ? 'a day' : `${days} days`} of your history.`;
}

function sparkline(counts: number[]): string {
  const most = Math.max(1, ...counts);
  return counts.map((count) => BARS[Math.ceil((count / most) * (BARS.length - 1))]).join('');
}
