// What the lists of repeats and of mistakes have in common.
import type { Command } from 'commander';
import type { Candidate } from '../core/candidate.js';
import type { Workspace } from '../core/workspace.js';
import type { Listed, RepeatFilter } from '../lessons/report/repeats.js';
import { refillAfter } from '../run/pass/queue.js';
import type { Store } from '../store/store.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { parseDate } from './program.js';
import { localDay, nothingFound } from './wording.js';
import type { readWhatIsNew } from './workspace.js';

const BARS = '▁▂▃▄▅▆▇█';
const STANDING: Record<NonNullable<Listed['lesson_status']>, string> = {
  scratch: '',
  pending: 'waiting for review',
  installed: 'has a lesson',
  rejected: 'its lesson was rejected',
};

type Decide<T> = (store: Store, workspace: Workspace, id: string) => T;

interface Actions {
  list(flags: Flags & RepeatFilter): Promise<void>;
  keep: Decide<Candidate>;
  dismiss: Decide<string>;
  restore: Decide<string>;
}

export function addListCommands(program: Command, name: string, { list, keep, dismiss, restore }: Actions): void {
  program
    .command('list', { isDefault: true })
    .description('the first 20, best first')
    .option('--all', 'take in the rest, and the dismissed')
    .option('--project <text>', 'count only projects whose name or folder holds this text')
    .option('--since <date>', 'count only from this day, such as 2026-03-01', parseDate)
    .option('--json', 'print JSON')
    .action(list);
  program
    .command('keep <id>')
    .description('queue a candidate for it, with no model')
    .option(...JSON_FLAG)
    .action((id: string, flags: Flags) =>
      answer(
        flags,
        (store, workspace) => {
          const { id: lesson, name, status } = keep(store, workspace, id);
          return { ok: true, action: 'keep', id, lesson, name, status };
        },
        ({ name, status }) =>
          status === 'installed'
            ? `The installed lesson ${name} covers it. Next: "skillmine report ${name}" shows whether it holds.`
            : `${name} is in the queue. Next: "skillmine review".`,
      ),
    );
  for (const [action, about, change, done] of [
    ['dismiss', 'stop listing it', dismiss, `Dismissed. "skillmine ${name} restore ID" brings it back.`],
    ['restore', 'list a dismissed one again', restore, 'It is listed again.'],
  ] as const) {
    program
      .command(`${action} <id>`)
      .description(about)
      .option(...JSON_FLAG)
      .action((id: string, flags: Flags) =>
        answer(
          flags,
          (store, workspace) => refillAfter(store, workspace, { ok: true, action, id: change(store, workspace, id) }),
          () => done.replace('ID', id),
        ),
      );
  }
}

/** Why the list is empty, if that is for want of sessions or because of a filter. */
export function emptyList(
  noun: string,
  read: Awaited<ReturnType<typeof readWhatIsNew>>,
  { project, since }: RepeatFilter,
): string | null {
  if (read?.files === 0) return nothingFound(read.roots);
  return project || since
    ? `No ${noun} matches that project or date. "skillmine projects" lists the projects that were read.`
    : null;
}

export function describeStanding(
  { id, trend, last, dismissed, lesson_status: status }: Listed,
  note?: string | false,
): string {
  const facts = [
    id,
    sparkline(trend),
    last && `last on ${localDay(last)}`,
    note,
    dismissed && 'dismissed',
    status && STANDING[status],
  ];
  return facts.filter(Boolean).join('  ');
}

export function describeTrend([first]: Listed[]): string {
  const days = first?.trend_days ?? 1;
  return `Each bar is ${days === 1 ? 'a day' : `${days} days`} of your history.`;
}

function sparkline(counts: number[]): string {
  const most = Math.max(1, ...counts);
  return counts.map((count) => BARS[Math.ceil((count / most) * (BARS.length - 1))]).join('');
}
