// What a lesson's checks have stopped, and what the agent did next.
import type { Lesson } from '../../../state/generated/lesson.js';
import { type Check, checksOf } from '../../core/check.js';
import { groupBy } from '../../core/group.js';
import { sessionKey } from '../../core/session-key.js';
import { actionsOfSession, listFirings, type PastAction } from '../../store/actions.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';
import { runsOf } from '../../text/shell/runs.js';
import { isCommand, isRequired } from './commands.js';
import { namesFile } from './files.js';

/** `unread` means that no pass has read that far yet. */
type NextStep = 'complied' | 'changed_course' | 'tried_again' | 'stopped' | 'unread';

const NEXT_STEPS: [NextStep, string][] = [
  ['complied', 'ran the required command'],
  ['changed_course', 'did something else'],
  ['tried_again', 'tried again'],
  ['stopped', 'ended its turn'],
];

export interface CheckEffect {
  /** Tool calls and stops that its checks refused, put to the user, or warned of. */
  check_blocks: number;
  check_asks: number;
  check_warnings: number;
  /** What the agent did after each block, before the user spoke again. */
  after_blocks: Record<NextStep, number>;
  /** The same in words. Null for a lesson that never had a check. */
  check_summary: string | null;
}

export function checkEffect(store: Store, lesson: Lesson, since: number): CheckEffect {
  const firings = listFirings(store, lesson.id).filter(({ time }) => Date.parse(time) >= since);
  const named = (event: string): typeof firings => firings.filter((each) => each.event === event);
  const after = { complied: 0, changed_course: 0, tried_again: 0, stopped: 0, unread: 0 };
  for (const blocks of groupBy(named('block'), sessionKey).values()) {
    const actions = actionsOfSession(store, blocks[0]?.agent ?? '', blocks[0]?.session ?? '');
    for (const { time } of blocks) after[nextStepOf(checksOf(lesson), actions, Date.parse(time))] += 1;
  }
  const [blocks = 0, asks = 0, warnings = 0] = ['block', 'ask', 'warn'].map((event) => named(event).length);
  const counts = { check_blocks: blocks, check_asks: asks, check_warnings: warnings, after_blocks: after };
  return { ...counts, check_summary: lesson.check || firings.length > 0 ? summarise(counts) : null };
}

function nextStepOf(checks: Check[], actions: PastAction[], time: number): NextStep {
  const later = actions.filter((action) => Date.parse(action.time ?? '') > time);
  if (later.length === 0) return 'unread';
  const end = later.findIndex(({ kind }) => kind === 'prompt');
  const calls = later.slice(0, end < 0 ? undefined : end).filter(({ kind }) => kind === 'call');
  for (const { command = '', files = [] } of calls) {
    for (const run of runsOf(command)) {
      if (checks.some(({ require }) => isRequired(require, run))) return 'complied';
      if (checks.some(({ forbid, before }) => isCommand(forbid ?? before, run))) return 'tried_again';
    }
    if (checks.some(({ forbid_edit: glob }) => glob && files.some((file) => namesFile(glob, file))))
      return 'tried_again';
  }
  return calls.length > 0 ? 'changed_course' : 'stopped';
}

function summarise(effect: Omit<CheckEffect, 'check_summary'>): string {
  const counts = { blocked: effect.check_blocks, asked: effect.check_asks, warned: effect.check_warnings };
  const did = Object.entries(counts).flatMap(([verb, count]) => (count > 0 ? `${verb} ${plural(count, 'time')}` : []));
  const next = NEXT_STEPS.flatMap(([key, words]) =>
    effect.after_blocks[key] > 0 ? `${words} (${effect.after_blocks[key]})` : [],
  );
  if (did.length === 0) return 'Its check has not fired yet.';
  return `Its check ${did.join(', ')}.${next.length > 0 ? ` After a block, the agent ${next.join(', ')}.` : ''}`;
}
