// Groups turns with no model. A group is one short sentence of the user's, and every turn that says all of it.

import { groupBy } from '../../core/group.js';
import { type Sentence, sentencesOf, withoutChatter } from '../../text/clauses.js';
import { agrees, bannedIn, holdsAll } from '../../text/says.js';
import { conceptsOf, isCourtesy, isEveryday } from '../../text/terms.js';
import { authorOf } from '../../text/typed.js';
import { statesRule } from './wordings.js';

export const MIN_SESSIONS = 3;
/** A longer sentence says too much to be said again. */
const MAX_LABEL = { terms: 6, chars: 100 };
/** Each label is compared with the sentences that share a word with it, so their number bounds the work. */
const MAX_LABELS = 2000;
/** What else a label's turn may hold. A remark is a complaint only where it is all that the user came to say. */
const MAX_REST_CHARS = { ofOrder: 100, ofRemark: 15 };
/** How many other words may stand among those of the label. */
const MAX_BETWEEN = 3;
/** A longer turn is mostly a paste, with the user's own words before or after it. */
const MAX_LINES = 3;
/** It leads up to something, is a piece of a quotation, or is one name. */
const FRAGMENT = /[:@[(]$|^[^"]*"[^"]*$|^\S*[-/]\S*$|->/;

/** The user has a command for this already. Some agents record its text, which opens with a heading. */
const CALLS_COMMAND = /^[/$][\w:-]+(?: \S+){0,2}$|^# /;

interface Typed {
  session: string;
  words: string;
}

export interface WordGroup<Turn> {
  label: string;
  /** Each with the sentence in which it says so. */
  members: Map<Turn, string>;
  /** The opposite was said at least half as often. */
  isContested: boolean;
}

/** One sentence, however often it was typed. */
interface Said<Turn> {
  sentence: Sentence;
  turns: Turn[];
}

/** Largest first. `turns` are oldest first. One word is a request only if `hasRoutine`: the agent does the same upon it. */
export function groupByWords<Turn extends Typed>(
  turns: Turn[],
  hasRoutine: (turns: Turn[]) => boolean,
): WordGroup<Turn>[] {
  const all = distinctSentences(turns);
  const byTerm = new Map<string, Said<Turn>[]>();
  for (const said of all)
    for (const term of new Set(said.sentence.terms)) byTerm.get(term)?.push(said) ?? byTerm.set(term, [said]);
  const groups = labelsAmong(all).flatMap((label) => {
    const [fewest = []] = label.terms.map((term) => byTerm.get(term) ?? []).sort((a, b) => a.length - b.length);
    const isBare = isOneWord(label);
    const saying = fewest.filter(({ sentence }) => (!isBare || sentence.terms.length === 1) && says(sentence, label));
    const sessions = sessionsOf(saying);
    const isTheme = sessions >= MIN_SESSIONS && (!isBare || hasRoutine(turnsOf(saying)));
    if (!isTheme) return [];
    const opposed = opposing(label, byTerm);
    return { label, saying, sessions, isContested: 2 * sessionsOf(opposed) >= sessions };
  });
  const taken = new Set<Said<Turn>>();
  return groups
    .sort((a, b) => b.sessions - a.sessions)
    .flatMap(({ label, saying, isContested }) => {
      if (2 * turnsOf(saying.filter((said) => taken.has(said))).length >= turnsOf(saying).length) return [];
      for (const said of saying) taken.add(said);
      const members = saying.flatMap(({ sentence, turns }) => turns.map((turn) => [turn, sentence.text] as const));
      return { label: withoutChatter(label.text), members: new Map(members), isContested };
    });
}

/** The sentences of a turn that the user is likely to have typed. */
function ownSentences(words: string): Sentence[] {
  if (CALLS_COMMAND.test(words) || authorOf(words.replaceAll(' ⏎ ', '\n')) !== 'person') return [];
  const lines = words.split(' ⏎ ');
  return sentencesOf(lines.length > MAX_LINES ? `${lines[0]}\n${words.includes('…') ? '' : lines.at(-1)}` : words);
}

function distinctSentences<Turn extends Typed>(turns: Turn[]): Said<Turn>[] {
  const known = new Map<string, Said<Turn>>();
  for (const [words, same] of groupBy(turns, ({ words }) => words))
    for (const sentence of ownSentences(words)) {
      const said = known.get(sentence.text) ?? { sentence, turns: [] };
      for (const turn of same) said.turns.push(turn);
      known.set(sentence.text, said);
    }
  return [...known.values()];
}

/** Of the sentences with the same words, the commonest. Those said most come first, and then the newest. */
function labelsAmong<Turn extends Typed>(all: Said<Turn>[]): Sentence[] {
  const keyOf = ({ sentence }: Said<Turn>): string =>
    [new Set([...sentence.terms, ...sentence.values]), bannedIn(sentence)].map((set) => [...set].sort()).join('|');
  const commonestFirst = (a: Said<Turn>, b: Said<Turn>): number =>
    b.turns.length - a.turns.length || a.sentence.text.length - b.sentence.text.length;
  return [...groupBy(all.filter(canLabel).reverse(), keyOf).values()]
    .map((same) => ({ same, sessions: sessionsOf(same) }))
    .sort((a, b) => b.sessions - a.sessions)
    .slice(0, MAX_LABELS)
    .flatMap(({ same }) => same.sort(commonestFirst)[0]?.sentence ?? []);
}

function canLabel({ sentence, turns }: Said<Typed>): boolean {
  const { text, terms, values, clauses } = sentence;
  if (text.length > MAX_LABEL.chars || terms.length > MAX_LABEL.terms || FRAGMENT.test(text)) return false;
  if ((values.length === 0 && terms.every(isEveryday)) || isCourtesy(text)) return false;
  const isOrder = clauses[0]?.isOrder === true;
  const most = text.length + MAX_REST_CHARS[isOrder ? 'ofOrder' : 'ofRemark'];
  return (isOrder || !isOneWord(sentence)) && turns.some(({ words }) => words.length <= most);
}

function says(sentence: Sentence, label: Sentence): boolean {
  const { terms, clauses } = sentence;
  if (!holdsAll(sentence, label)) return false;
  const isClose = terms.some((_, at) => {
    const near = terms.slice(at, at + label.terms.length + MAX_BETWEEN);
    return label.terms.every((term) => near.includes(term));
  });
  if (!isClose) return false;
  const verbs = clauses.flatMap((clause) => (clause.isOrder ? clause.terms.slice(0, 1) : []));
  // "Merged the PR" is not "merge the PR". And one telling word may be a mere subject, unless the verb is the same.
  const isSameMood = label.clauses[0]?.isOrder
    ? verbs.includes(label.terms[0] ?? '') ||
      (verbs.length > 0 && label.terms.filter((term) => !isEveryday(term)).length > 1)
    : terms.length <= MAX_LABEL.terms && !verbs.some((verb) => label.terms.includes(verb));
  return isSameMood && agrees(sentence, label);
}

/** The orders that ask for what the label forbids, or forbid what it asks for. */
function opposing<Turn>(label: Sentence, byTerm: Map<string, Said<Turn>[]>): Said<Turn>[] {
  const banned = bannedIn(label);
  const core = banned.size > 0 ? [...banned] : conceptsOf(label.text);
  return (byTerm.get(core[0] ?? '') ?? []).filter(
    ({ sentence }) =>
      core.every((term) => sentence.terms.includes(term)) &&
      sentence.clauses.some(({ isOrder }) => isOrder) &&
      core.some((term) => bannedIn(sentence).has(term) !== banned.has(term)),
  );
}

/** "Use pnpm" and "never amend" have one term too, but say what to do with it. */
function isOneWord({ text, terms, values, clauses }: Sentence): boolean {
  return new Set(terms).size + values.length === 1 && !(clauses[0]?.isOrder && statesRule(text));
}

function turnsOf<Turn>(saying: Said<Turn>[]): Turn[] {
  return saying.flatMap(({ turns }) => turns);
}

function sessionsOf(saying: Said<Typed>[]): number {
  return new Set(turnsOf(saying).map(({ session }) => session)).size;
}
