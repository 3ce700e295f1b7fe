// Writes up a sequence of commands that recurs.

import type { Draft } from '../../../state/generated/draft.js';
import { isMined, isUndecided } from '../../core/candidate.js';
import type { Moment } from '../../core/moment.js';
import { getCandidate, saveCandidates } from '../../store/candidates.js';
import { candidatesOfSequence, copiesOfSequence } from '../../store/sequences.js';
import type { Store } from '../../store/store.js';
import { head } from '../../text/cut.js';
import { type Command, readCommands, ships } from '../../text/shell/command.js';
import { createVerifier } from '../score/evidence.js';
import { scoreInStore } from '../score/score.js';
import { askToFillIn, CONFIDENCE, jobOf, PLACEHOLDER } from './candidate.js';

const TITLE_CHARS = 120;
/** With more, it is work that went back and forth, and no recipe. */
const MAX_EDITS_BETWEEN = 1;

export function recurringSequence({ lines }: Moment): Draft[] {
  const ran = lines.filter(([role]) => role === 'ran').map(([, text]) => text);
  const commands = ran.map((text) => readCommands(text.replace(PLACEHOLDER, '0'))[0]);
  const notable = commands.filter((command): command is Command => command?.kind === 'notable');
  const names = [...new Set(notable.map(jobOf))];
  const edited = lines[0]?.[0] === 'edited' ? lines[0][1] : '';
  // Checks alone, or one command among everyday ones, may be a lesson, but it takes a model to tell.
  const isProcedure =
    names.length >= 2 || (notable.some(ships) && commands.some((command) => command?.kind === 'check'));
  const editsBetween = lines.slice(1).filter(([role]) => role === 'edited').length;
  if (!isProcedure || editsBetween > MAX_EDITS_BETWEEN || !lines.every(([, text]) => isWhole(text))) return [];

  const all = [...new Set(commands.flatMap((command) => (command ? jobOf(command) : [])))];
  const order = all.join(', then ');
  const trigger = edited ? `After editing ${edited}.` : `When about to run ${names[0]}.`;
  const script = lines.map(([role, text]) =>
    role === 'ran' ? text : role === 'edited' ? `# edit ${text}` : `# ${text}`,
  );
  const body = [
    'Run these in order, and stop if one fails:',
    `\`\`\`sh\n${script.join('\n')}\n\`\`\``,
    askToFillIn(ran),
  ];
  return [
    {
      name: head((names.length >= 2 ? names : all).join(' '), TITLE_CHARS),
      title: head(`Run ${order}`, TITLE_CHARS),
      description: head(`Runs ${order}. Use it ${trigger.charAt(0).toLowerCase()}${trigger.slice(1)}`, 1000),
      category: 'automation',
      trigger,
      body: body.filter(Boolean).join('\n\n'),
      tags: ['command-sequence'],
      scope: 'project',
      trace_outcome: 'success',
      outcome_reason: 'The same commands ran without an error in several sessions.',
      llm_confidence: CONFIDENCE.sure,
      llm_utility: 0.7,
      evidence: [longestLiteral(ran.filter((_, index) => commands[index]?.kind === 'notable'))],
    },
  ];
}

/** Whether a command can go into a lesson as it is: not cut, on one line, and unable to close its code fence. */
function isWhole(text: string): boolean {
  return !/[…⏎`]|<</.test(text);
}

/** A quote has to be in the transcripts, which hold no parameters. */
function longestLiteral(commands: string[]): string {
  const literals = commands.flatMap((text) => text.replace(/^\(cd .*? && (.*)\)$/, '$1').split(PLACEHOLDER));
  return literals.reduce((a, b) => (b.length > a.length ? b : a)).trim();
}

/** A sequence is mined once. Sessions that run it afterwards still count for its undecided lessons. */
export function citeNewSessions(store: Store, moment: Moment, now: number): void {
  for (const id of candidatesOfSequence(store, moment.id)) {
    const candidate = getCandidate(store, id);
    if (!isMined(candidate) || !isUndecided(candidate)) continue;
    const { evidence: known } = candidate;
    const quotes = new Set(known.filter((entry) => entry.moment?.startsWith(moment.id)).map((entry) => entry.quote));
    const uncited = copiesOfSequence(store, moment).filter(
      ({ agent, session }) => !known.some((entry) => entry.agent === agent && entry.session_id === session),
    );
    const added = createVerifier(uncited)([...quotes]).evidence;
    if (added.length === 0) continue;
    const evidence = [...known, ...added];
    saveCandidates(store, [scoreInStore(store, { ...candidate, evidence, updated: new Date(now).toISOString() })]);
  }
}
