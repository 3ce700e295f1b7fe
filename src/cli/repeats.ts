import {
  dismissTheme,
  keepTheme,
  listRepeats,
  type Repeat,
  type RepeatFilter,
  restoreTheme,
} from '../lessons/review/repeats.js';
import { refillAfter } from '../run/pass/queue.js';
import { readHistory } from '../run/pass/repeats.js';
import { withStore } from '../store/open.js';
import { withoutChatter } from '../text/clauses.js';
import { excerpt, squeeze } from '../text/cut.js';
import { likeness } from '../text/likeness.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { print, printJson, showProgress, warn } from './output.js';
import { createProgram, parseDate, runProgram } from './program.js';
import { describeRepeat, nothingFound } from './wording.js';
import { openWorkspace } from './workspace.js';

const EXAMPLES = 2;
const EXAMPLE_CHARS = 90;
const BARS = '▁▂▃▄▅▆▇█';
const STANDING: Record<NonNullable<Repeat['lesson_status']>, string> = {
  scratch: '',
  pending: 'waiting for review',
  installed: 'has a lesson',
  rejected: 'its lesson was rejected',
};

export async function run(args: string[]): Promise<void> {
  const program = createProgram('repeats', 'What you keep telling your agents. It calls no model, and sends nothing.');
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
          const { id: lesson, name, status } = keepTheme(store, workspace, id);
          return { ok: true, action: 'keep', id, lesson, name, status };
        },
        ({ name, status }) =>
          status === 'installed'
            ? `The installed lesson ${name} covers it. Next: "skillmine report ${name}" shows whether it holds.`
            : `${name} is in the queue. Next: "skillmine review".`,
      ),
    );
  for (const [action, about, change, done] of [
    ['dismiss', 'stop listing it', dismissTheme, 'Dismissed. "skillmine repeats restore ID" brings it back.'],
    ['restore', 'list a dismissed one again', restoreTheme, 'It is listed again.'],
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
  await runProgram(program, args);
}

async function list(flags: Flags & RepeatFilter): Promise<void> {
  const workspace = openWorkspace();
  const read = await readHistory(workspace, { onProgress: showProgress, onNotice: warn });
  showProgress('');
  for (const problem of read?.problems ?? ['A pass is running, so this shows what it has read so far.']) warn(problem);
  const repeats = await withStore(workspace, (store) => listRepeats(store, workspace, flags));
  if (flags.json) printJson(repeats);
  else if (repeats.length > 0) print(describeRepeats(repeats));
  else if (read?.files === 0) print(nothingFound(read.roots));
  else if (flags.project || flags.since)
    print('No repeat matches that project or date. "skillmine projects" lists the projects that were read.');
  else
    print(
      'No repeats yet: a repeat is something that you said in three sessions or more.\nNext: "skillmine" also finds lessons in what you said once, with a model if you agree.',
    );
}

function describeRepeats(repeats: Repeat[]): string {
  const entries = repeats.map((repeat, at) => {
    const { id, label, last, trend, dismissed, lesson_status: status, evidence } = repeat;
    const facts = [
      id,
      sparkline(trend),
      last && `last on ${last.slice(0, 10)}`,
      dismissed && 'dismissed',
      status && STANDING[status],
    ];
    const others = new Map(evidence.map(({ quote }) => [squeeze(withoutChatter(quote)), quote]));
    others.delete(squeeze(label));
    const examples = [...others.values()].sort((a, b) => likeness(b, label) - likeness(a, label)).slice(0, EXAMPLES);
    return [
      `${String(at + 1).padStart(2)}. ${describeRepeat(repeat)}`,
      ...(repeat.written_note ? [`    ${repeat.written_note}`] : []),
      `    ${facts.filter(Boolean).join('  ')}`,
      ...examples.map((quote) => `    "${excerpt(quote, EXAMPLE_CHARS)}"`),
    ].join('\n');
  });
  return [
    ...entries,
    '',
    'The bars are the last eight weeks of your history. Nothing was sent anywhere.',
    'Next: "skillmine repeats keep ID" queues one as a lesson, and "skillmine" mines them all, with a model if you agree.',
  ].join('\n');
}

function sparkline(counts: number[]): string {
  const most = Math.max(1, ...counts);
  return counts.map((count) => BARS[Math.ceil((count / most) * (BARS.length - 1))]).join('');
}
