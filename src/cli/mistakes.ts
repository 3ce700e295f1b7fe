import type { Command } from 'commander';
import { type ListedMistake, listMistakes } from '../lessons/report/mistakes.js';
import type { RepeatFilter } from '../lessons/report/repeats.js';
import { withStore } from '../store/open.js';
import { excerpt, plural } from '../text/cut.js';
import type { Flags } from './flags.js';
import { addListCommands, describeStanding, describeTrend, emptyList } from './listing.js';
import { print, printJson } from './output.js';
import { openWorkspace, readWhatIsNew } from './workspace.js';

const LINE_CHARS = 110;
const NONE_YET = 'No mistakes yet: a mistake is a call that failed in the same way in three sessions or more.';

export function addCommands(program: Command): void {
  const mistakes = program
    .command('mistakes')
    .description('What your agents keep getting wrong. It calls no model, and sends nothing.');
  addListCommands(mistakes, 'mistakes', list);
}

async function list(flags: Flags & RepeatFilter): Promise<void> {
  const workspace = openWorkspace();
  const read = await readWhatIsNew(workspace);
  const mistakes = await withStore(workspace, (store) => listMistakes(store, workspace, flags));
  if (flags.json) return printJson(mistakes);
  if (mistakes.length === 0) return print(emptyList('mistake', read, flags) ?? NONE_YET);
  const others = mistakes
    .filter(({ mendable }) => !mendable)
    .map(({ id, sessions, label }) => `    ${id}  ${plural(sessions, 'session')}  ${excerpt(label, LINE_CHARS)}`);
  const mendable = mistakes.filter((each) => each.mendable);
  print(
    mendable.map((each, at) => `${describeMistake(each, at)}\n    ${describeStanding(each)}`),
    others.length > 0 && ['', 'These recur too, but a lesson would have little to say:', others],
    `\n${describeTrend(mistakes)}`,
    'Next: "skillmine mistakes keep ID" queues one as a lesson, which then reaches the agent with the error.',
  );
}

export function describeMistake(mistake: ListedMistake, at: number): string {
  const { command, error, times, sessions, fix, safeguard, caused_by: cause } = mistake;
  const change = excerpt(mistake.fix_change ?? '', LINE_CHARS);
  const lines = [
    `${String(at + 1).padStart(2)}. ${excerpt(command, LINE_CHARS)}  (failed ${plural(times, 'time')} in ${plural(sessions, 'session')})`,
    excerpt(error, LINE_CHARS),
    fix && `Worked ${plural(mistake.fix_times, 'time')}, ${change}: ${excerpt(fix, LINE_CHARS)}`,
    safeguard && 'A safeguard refuses it, so the agent should not try.',
    cause && `Line ${cause.line} of ${excerpt(cause.file, 2 * LINE_CHARS)} asks for it. Edit that line.`,
  ];
  return lines.filter(Boolean).join('\n    ');
}
