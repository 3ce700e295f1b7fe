import { SkillmineError, UsageError } from '../core/errors.js';
import type { Turn } from '../core/theme.js';
import type { Workspace } from '../core/workspace.js';
import { wordingsOf } from '../find/themes/wordings.js';
import type { Repeat, RepeatFilter } from '../lessons/report/repeats.js';
import { listRepeats } from '../lessons/report/repeats.js';
import {
  dismissTheme,
  findTheme,
  joinThemes,
  keepTheme,
  moveTurn,
  renameTheme,
  restoreTheme,
} from '../lessons/review/themes.js';
import { allowsOrigin, answerFor, offeredRoutes } from '../mine/backends/routes.js';
import { costOfSorting, describeSorting } from '../mine/sort/job.js';
import { themesOf } from '../mine/themes.js';
import { refillAfter } from '../run/pass/queue.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { withoutChatter } from '../text/clauses.js';
import { excerpt, squeeze } from '../text/cut.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { alignColumns } from './candidate-text.js';
import { confirm, isPersonPresent } from './confirm.js';
import { askConsent } from './consent.js';
import { print, printJson } from './output.js';
import { pass } from './pass.js';
import { createProgram, parseDate, runProgram } from './program.js';
import { describeRepeat, localDay, nothingFound } from './wording.js';
import { openWorkspace, readWhatIsNew } from './workspace.js';

const EXAMPLES = 2;
const TURN_ID_CHARS = 10;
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
  program
    .command('show <id>')
    .description('its turns, each with its id')
    .option(...JSON_FLAG)
    .action((id: string, flags: Flags) =>
      answer(flags, (store, workspace) => showRepeat(store, workspace, id), describeTurns),
    );
  const correct = (
    action: string,
    flags: Flags,
    change: (store: Store, workspace: Workspace) => string,
  ): Promise<void> =>
    answer(
      flags,
      (store, workspace) => ({ ok: true, action, id: change(store, workspace) }),
      () => 'Done. "skillmine review undo" takes it back.',
    );
  program
    .command('move <turn> [id]')
    .description('put a turn in this repeat, and take it out of the others')
    .option('--none', 'put it in none')
    .option('--from <id>', 'take it out of this repeat alone')
    .option(...JSON_FLAG)
    .action((turn: string, to: string | undefined, flags: Flags & { none?: boolean; from?: string }) => {
      if (!to === !flags.none) throw new UsageError('Give the id of a repeat, or --none.');
      return correct('move', flags, (store, workspace) =>
        moveTurn(store, workspace, turn, { to: to ?? null, from: flags.from }),
      );
    });
  program
    .command('join <id> <other>')
    .description('make the other part of the first')
    .option(...JSON_FLAG)
    .action((id: string, other: string, flags: Flags) =>
      correct('join', flags, (store, workspace) => joinThemes(store, workspace, id, other)),
    );
  program
    .command('rename <id> <label...>')
    .description('give it a label of your own')
    .option(...JSON_FLAG)
    .action((id: string, words: string[], flags: Flags) =>
      correct('rename', flags, (store, workspace) => renameTheme(store, workspace, id, words.join(' '))),
    );
  await runProgram(program, args);
}

async function list(flags: Flags & RepeatFilter): Promise<void> {
  const workspace = openWorkspace();
  const read = await readWhatIsNew(workspace);
  const { repeats, cost } = await withStore(workspace, (store) => ({
    repeats: listRepeats(store, workspace, flags),
    cost: costOfSorting(unsortedTurns(store, workspace), workspace.config),
  }));
  if (flags.json) return printJson(repeats);
  if (repeats.length > 0) print(describeRepeats(repeats));
  else if (read?.files === 0) print(nothingFound(read.roots));
  else if (flags.project || flags.since)
    print('No repeat matches that project or date. "skillmine projects" lists the projects that were read.');
  else print('No repeats yet: by words alone, a repeat is something that you said in three sessions or more.');
  if (cost.turns > 0) await offerSorting(workspace, describeSorting(cost), flags);
  else if (repeats.length > 0)
    print('Next: "skillmine repeats keep ID" queues one as a lesson, and "skillmine" mines them all.');
  else if (read?.files) print('Next: "skillmine" also finds lessons in what you said once.');
}

/** Those that a model could be asked about, if the user agreed. */
function unsortedTurns(store: Store, workspace: Workspace): Turn[] {
  const offered = workspace.config.max_calls_per_run > 0 ? offeredRoutes(workspace) : [];
  const routes = offered.filter(({ backend }) => answerFor(workspace, backend) !== 'declined');
  const { turns } = themesOf(store, workspace);
  return turns.filter(({ isOpen, origin }) => isOpen && routes.some((route) => allowsOrigin(route, origin)));
}

async function offerSorting(workspace: Workspace, cost: string, flags: Flags & RepeatFilter): Promise<void> {
  const notice = `A model finds what you say in different words. It has yet to sort ${cost}.`;
  if (!isPersonPresent(workspace.host))
    return print(`${notice}\nNext: "skillmine" sorts them and writes their lessons, with a model if you agree.`);
  if (!(await confirm(notice, 'Sort them now, and write their lessons?')) || !(await askConsent(workspace))) return;
  await pass({});
  print(`\n${describeRepeats(await withStore(workspace, (store) => listRepeats(store, workspace, flags)))}`);
}

function showRepeat(store: Store, workspace: Workspace, id: string): Repeat {
  const [repeat] = listRepeats(store, workspace, { id: findTheme(themesOf(store, workspace).themes, id).id });
  if (!repeat) throw new SkillmineError('That was said in only one session, so it is no repeat yet.');
  return repeat;
}

function describeTurns(repeat: Repeat): string {
  const rows = repeat.evidence.map(({ id, time, quote }) => [
    id.slice(0, TURN_ID_CHARS),
    time ? localDay(time) : '',
    excerpt(quote, EXAMPLE_CHARS),
  ]);
  return [describeRepeat(repeat), alignColumns(rows), '"skillmine repeats move TURN --none" takes one out.'].join('\n');
}

function describeRepeats(repeats: Repeat[]): string {
  const entries = repeats.map((repeat, at) => {
    const { id, label, last, trend, dismissed, lesson_status: status, evidence } = repeat;
    const facts = [
      id,
      sparkline(trend),
      last && `last on ${localDay(last)}`,
      repeat.sorted_by === 'words' && 'by words',
      dismissed && 'dismissed',
      status && STANDING[status],
    ];
    const others = wordingsOf(evidence).filter(({ text }) => squeeze(withoutChatter(text)) !== squeeze(label));
    const examples = others.slice(0, EXAMPLES).map(({ text }) => text);
    return [
      `${String(at + 1).padStart(2)}. ${describeRepeat(repeat)}`,
      ...(repeat.written_note ? [`    ${repeat.written_note}`] : []),
      `    ${facts.filter(Boolean).join('  ')}`,
      ...examples.map((quote) => `    "${excerpt(quote, EXAMPLE_CHARS)}"`),
    ].join('\n');
  });
  const days = repeats[0]?.trend_days ?? 1;
  return [...entries, '', `Each bar is ${days === 1 ? 'a day' : `${days} days`} of your history.`].join('\n');
}

function sparkline(counts: number[]): string {
  const most = Math.max(1, ...counts);
  return counts.map((count) => BARS[Math.ceil((count / most) * (BARS.length - 1))]).join('');
}
