// Derives checks from the words of a lesson, with no model. The caller back-tests each one before it is offered.

import { type Check, STOP } from '../../core/check.js';
import { groupBy, uniqueBy } from '../../core/group.js';
import { isEveryday, termsOf } from '../../text/terms.js';
import { faultOfChecks } from './valid.js';

/** A command that the user's agents have run. */
export interface KnownCommand {
  /** The program and its subcommands, with one option at most. */
  text: string;
  /** It lints, tests or builds. */
  isCheck: boolean;
  runs: number;
}

/** The commands in the user's history. It is a function because reading them is slow, and most lessons need none. */
export type KnownCommands = () => KnownCommand[];

const SPAN = /`([^`\n]+)`/g;
/** Not within a code span, nor at the dot of a file's name. */
const SENTENCE_END = /\n|(?<=[.!?;])\s+(?=(?:[^`]*`[^`]*`)*[^`]*$)/;
const FORBIDS = /\b(?:never|don['’]?t|do not|must not|avoid|stop(?= \w+ing)|instead of|rather than)\s+|,\s*not\s+/i;
const NEXT_CLAUSE = /(?:[,:(]| [-–—] | (?:because|since|as|so|and|but) )(?=(?:[^`]*`[^`]*`)*[^`]*$).*/i;
const EXCEPTION = /\s(?:without|unless|until|before)\s(.*)/i;
const ASKING = /\b(?:ask|permission|approv|confirm|told|tell|say|said)/i;
const EDITS = /^(?:ever |manually |hand[- ])*(?:edit|modify|touch|change|write to)/i;
const PATH = /(?<=^|\s)(?:[\w.*-]*\/[\w.*/-]*|[\w.*-]*\.[a-z]\w{1,5})(?=$|[\s,.])/i;
const FILLER = new Set(termsOf('run running directly manually hand yourself here command bare plain future'));
const BEFORE = /\b(?:before|prior to)\s+((?:[^\s,]+\s*){1,6})/i;
const GATES: [RegExp, string][] = [
  [/\bpush/i, 'git push'],
  [/\bcommit/i, 'git commit'],
  [/\b(?:pr|pull request)s?\b/i, 'gh pr create'],
  [/\b(?:finish|done|complet|stop|end|hand)/i, STOP],
];
const COMPLAINS =
  /\b(?:fail\w*|broken?|(?:must|should|sure|ensure)\b.* pass\w*|(?:didn['’]?t|did not|forgot to|always) run)\b/i;
/** Where a complaint names no moment, the one that interrupts least comes first. */
const UNSTATED_GATES = ['git push', 'git commit', STOP];
/** Where tests are run in several ways, requiring one of them would block an agent that has run another. */
const USUAL_SHARE = 0.8;
const MAX_SENTENCES = 12;
const MAX_SENTENCE_CHARS = 400;

/** Each entry lists checks of which one is enough, the likeliest first. */
export function deriveChecks(text: string, knownCommands: KnownCommands): Check[][] {
  const sentences = text
    .replace(/```\w*\n([\s\S]*?)```/g, (_, code: string) =>
      code
        .replace(/^\s*#.*/gm, '')
        .replace(/.+/g, '`$&`')
        .replaceAll('\n', ' '),
    )
    .replace(/:\s*\n+\s*(?=`)/g, ' ')
    .split('\n', 4 * MAX_SENTENCES)
    .flatMap((line) => line.slice(0, 4 * MAX_SENTENCE_CHARS).split(SENTENCE_END))
    .filter((sentence) => sentence.trim() && sentence.length <= MAX_SENTENCE_CHARS)
    .slice(0, MAX_SENTENCES);
  const stated = sentences.flatMap((sentence) => statedIn(sentence, knownCommands)).map((check) => [check]);
  const complaints = stated.length > 0 ? [] : sentences.filter((sentence) => COMPLAINS.test(sentence));
  const implied = complaints
    .flatMap((sentence) => commandsIn(sentence, knownCommands))
    .map((require) => UNSTATED_GATES.map((before) => ({ require, before })));
  const valid = [...stated, ...implied].filter((checks) => !faultOfChecks(checks));
  return uniqueBy(valid, (checks) => JSON.stringify(checks));
}

function statedIn(sentence: string, knownCommands: KnownCommands): Check[] {
  const negation = /\b(?:forget|why)\b/i.test(sentence) ? null : FORBIDS.exec(sentence);
  if (!negation) {
    const [whole = '', moment = ''] = BEFORE.exec(sentence) ?? [];
    const gate = gateOf(moment);
    // What follows the moment may be the commands, as in "Before pushing run `make lint`".
    const rest = sentence.replace(whole, moment.startsWith('`') ? moment.replace(/`[^`]*`?/, '') : moment);
    return gate ? requiring(rest, gate, knownCommands) : [];
  }
  const forbidden = sentence.slice(negation.index + negation[0].length).replace(NEXT_CLAUSE, '');
  const [, exception] = EXCEPTION.exec(forbidden) ?? [];
  const act = forbidden.replace(EXCEPTION, '');
  if (exception === undefined) return forbidding(act, knownCommands);
  if (ASKING.test(exception)) return forbidding(act, knownCommands).map((check) => ({ ...check, action: 'ask' }));
  const gate = gateOf(act);
  return gate ? requiring(exception, gate, knownCommands) : [];
}

function gateOf(moment: string): string | undefined {
  const [, span] = /^(?:\w+ing )?`([^`]+)`/.exec(moment) ?? [];
  const named = GATES.map(([word, gate]) => ({ gate, at: moment.search(word) })).filter(({ at }) => at >= 0);
  return span ?? named.sort((a, b) => a.at - b.at)[0]?.gate;
}

function requiring(text: string, before: string, knownCommands: KnownCommands): Check[] {
  return commandsIn(text, knownCommands).flatMap((require) => (require === before ? [] : { require, before }));
}

/** The commands in its code spans, or else the usual command for each lint, test or build that it mentions. */
function commandsIn(text: string, knownCommands: KnownCommands): string[] {
  const known = knownCommands();
  const isRun = (command: string): boolean => known.some((each) => each.text.split(' ')[0] === command.split(' ')[0]);
  const spans = spansIn(text).flatMap((span) => span.split(/\s*&&\s*/));
  if (spans.some(isRun)) return spans.filter(isRun);
  const checks = known.filter(({ isCheck }) => isCheck);
  const words = ` ${text.replace(/["'`,]|\.(?!\S)/g, ' ')} `;
  const spelled = checks
    .map((each) => each.text)
    .filter((command) => command.includes(' ') && words.includes(` ${command} `));
  if (spelled.length > 0) return spelled.filter((command) => !spelled.some((other) => other.startsWith(`${command} `)));
  const terms = new Set(termsOf(text));
  const byPurpose = groupBy(checks, ({ text }) => termsOf(text.slice(text.lastIndexOf(' ') + 1))[0] ?? '');
  return [...byPurpose].flatMap(([purpose, ways]) => {
    const runs = ways.reduce((sum, way) => sum + way.runs, 0);
    const usual = ways.find((way) => way.runs >= USUAL_SHARE * runs);
    return usual && terms.has(purpose) && !isEveryday(purpose) ? usual.text : [];
  });
}

function forbidding(act: string, knownCommands: KnownCommands): Check[] {
  const spans = spansIn(act);
  if (EDITS.test(act)) {
    const paths = spans.length > 0 ? spans : (PATH.exec(act) ?? []);
    return paths
      .filter((path) => /[./]/.test(path))
      .map((path) => ({ forbid_edit: path.includes('/') ? path : `**/${path}` }));
  }
  const terms = termsOf(act.replace(SPAN, ' ')).filter((term) => !FILLER.has(term));
  // Further words, such as "on main", limit the rule to cases that only the user can recognise, so the check asks.
  const commands = spans.filter((span) => !span.startsWith('-'));
  if (commands.length > 0) return commands.map((forbid) => (terms.length > 0 ? { forbid, action: 'ask' } : { forbid }));
  const wanted = new Set(termsOf(act).filter((term) => !FILLER.has(term)));
  // Every word must be the command's, or "never commit secrets" would forbid commits.
  const fits = ({ text }: KnownCommand): boolean => {
    const [program = '', ...rest] = text.split(' ');
    const [all, needed] = [termsOf(text), termsOf(rest.at(-1) ?? program)];
    return (
      [...wanted].every((term) => all.includes(term)) && needed.length > 0 && needed.every((term) => wanted.has(term))
    );
  };
  const fitting = wanted.size > 0 ? knownCommands().filter(fits) : [];
  const [forbid] = fitting.map(({ text }) => text).sort((a, b) => a.split(' ').length - b.split(' ').length);
  if (!forbid) return [];
  // "Don't push" usually means "not yet", so the user is asked each time.
  return [GATES.some(([, gate]) => gate === forbid) ? { forbid, action: 'ask' } : { forbid }];
}

function spansIn(text: string): string[] {
  return Array.from(text.matchAll(SPAN), ([, span = '']) => span.replace(/\s#\s.*/, '').trim());
}
