import { type Command, Option } from 'commander';
import { SkillmineError, UsageError } from '../core/errors.js';
import type { Turn } from '../core/theme.js';
import type { Workspace } from '../core/workspace.js';
import { wordingsOf } from '../find/themes/wordings.js';
import { listMistakes } from '../lessons/report/mistakes.js';
import { listRepeats, type Repeat, type RepeatFilter } from '../lessons/report/repeats.js';
import { findTheme, joinThemes, moveTurn, renameTheme } from '../lessons/review/repeats.js';
import { answerFor, isRouted, offeredRoutes } from '../mine/backends/routes.js';
import { costOfSorting, describeSorting } from '../mine/sort/job.js';
import { themesOf } from '../mine/themes.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { withoutChatter } from '../text/clauses.js';
import { excerpt, squeeze } from '../text/cut.js';
import { addAnswering, done } from './answer.js';
import { confirm, isPersonPresent } from './confirm.js';
import { askConsent } from './consent.js';
import type { Flags } from './flags.js';
import { addListCommands, describeStanding, describeTrend, emptyList } from './listing.js';
import { describeMistake } from './mistakes.js';
import { print, printJson } from './output.js';
import { pass } from './pass.js';
import { alignColumns, describeRepeat, localDay } from './wording.js';
import { openWorkspace, readWhatIsNew } from './workspace.js';

const EXAMPLES = 2;
const TURN_ID_CHARS = 10;
const EXAMPLE_CHARS = 90;
const TOP_MISTAKES = 3;
const NONE_YET = 'No repeats yet: by words alone, a repeat is something that you said in three sessions or more.';

export function addCommands(program: Command): void {
  const repeats = program
    .command('repeats')
    .description('What you keep telling your agents. It calls no model, and sends nothing.');
  const describe = (): string => 'Done. "skillmine review undo" takes it back.';
  addListCommands(repeats, 'repeats', list);
  addAnswering(repeats, 'show <id>', 'its turns, each with its id', { work: showRepeat, describe: describeTurns });
  addAnswering(repeats, 'move <turn> [id]', 'put a turn in this repeat, and take it out of the others', {
    options: [new Option('--none', 'put it in none'), new Option('--from <id>', 'take it out of this repeat alone')],
    work(store, workspace, turn: string, to: string | undefined, { none, from }: { none?: boolean; from?: string }) {
      if (!to === !none) throw new UsageError('Give the id of a repeat, or --none.');
      return done('move', moveTurn(store, workspace, turn, { to: to ?? null, from }));
    },
    describe,
  });
  addAnswering(repeats, 'join <id> <other>', 'make the other part of the first', {
    work: (store, workspace, id: string, other: string) => done('join', joinThemes(store, workspace, id, other)),
    describe,
  });
  addAnswering(repeats, 'rename <id> <label...>', 'give it a label of your own', {
    work: (store, workspace, id: string, words: string[]) =>
      done('rename', renameTheme(store, workspace, id, words.join(' '))),
    describe,
  });
}

async function list(flags: Flags & RepeatFilter): Promise<void> {
  const workspace = openWorkspace();
  const read = await readWhatIsNew(workspace);
  if (flags.json) return printJson(await withStore(workspace, (store) => listRepeats(store, workspace, flags)));
  const { repeats, mistakes, cost } = await withStore(workspace, (store) => ({
    repeats: listRepeats(store, workspace, flags),
    mistakes: listMistakes(store, workspace, flags)
      .filter(({ mendable }) => mendable)
      .slice(0, TOP_MISTAKES),
    cost: costOfSorting(unsortedTurns(store, workspace), workspace.config),
  }));
  print(repeats.length > 0 ? describeRepeats(repeats) : (emptyList('repeat', read, flags) ?? NONE_YET));
  if (mistakes.length > 0)
    print('\nWhat your agents keep getting wrong ("skillmine mistakes" has more):', mistakes.map(describeMistake), '');
  if (cost.turns > 0) await offerSorting(workspace, describeSorting(cost), flags);
  else if (repeats.length > 0)
    print('Next: "skillmine repeats keep ID" queues one as a lesson, and "skillmine" mines what it can.');
  else if (read?.files) print('Next: "skillmine" also finds lessons in what you said once.');
}

/** Those that a model could be asked about, if the user agreed. */
function unsortedTurns(store: Store, workspace: Workspace): Turn[] {
  const offered = workspace.config.max_calls_per_run > 0 ? offeredRoutes(workspace) : [];
  const routes = offered.filter(({ backend }) => answerFor(workspace, backend) !== 'declined');
  const { turns } = themesOf(store, workspace);
  return turns.filter(({ isOpen, origin }) => isOpen && isRouted(routes, origin));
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
  const [repeat] = listRepeats(store, workspace, { id: findTheme(store, workspace, id).id });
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
    const { label, evidence } = repeat;
    const others = wordingsOf(evidence).filter(({ text }) => squeeze(withoutChatter(text)) !== squeeze(label));
    const examples = others.slice(0, EXAMPLES).map(({ text }) => text);
    return [
      `${String(at + 1).padStart(2)}. ${describeRepeat(repeat)}`,
      ...(repeat.written_note ? [`    ${repeat.written_note}`] : []),
      `    ${describeStanding(repeat, repeat.sorted_by === 'words' ? 'by words' : '')}`,
      ...examples.map((quote) => `    "${excerpt(quote, EXAMPLE_CHARS)}"`),
    ].join('\n');
  });
  return [...entries, '', describeTrend(repeats)].join('\n');
}
