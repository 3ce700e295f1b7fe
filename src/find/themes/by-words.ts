// Groups turns with no model. A group is one short sentence of the user's, and every turn that says all of it.

import { groupBy } from '../../core/group.js';
import { type Sentence, sentencesOf, withoutChatter } from '../../text/clauses.js';
import { agrees, bannedIn, holdsAll } from '../../text/says.js';
import { isCourtesy, isEveryday, termOf, wordsOf } from '../../text/terms.js';
import { authorOf } from '../../text/typed.js';
import { statesRule } from './wordings.js';

export const MIN_SESSIONS = 3;
/** A longer sentence says too much to be said again. */
const MAX_LABEL = { terms: 6, chars: 100 };
/** Each label is compared with the sentences that share a word with it, so their number bounds the work. */
const MAX_LABELS = 1500;
/** Labels are sought in this many wordings: the commonest, and then the newest. */
const MAX_WORDINGS = 5000;
/** What else a label's turn may hold. A remark is a complaint only where it is all that the user came to say. */
const MAX_REST_CHARS = { ofOrder: 100, ofRemark: 15 };
/** How many other words may stand among those of the label. */
const MAX_BETWEEN = 3;
/** A longer turn is mostly a paste, with the user's own words before or after it. */
const MAX_LINES = 3;
/** It leads up to something, is a piece of a quotation, or is one name. */
const FRAGMENT = /[:@[(]$|^[^"]*"[^"]*$|^\S*[-/]\S*$|->/;
/** The user tells what they have done, and asks for nothing: "I merged the PR". */
const REPORT = /^(?:I(?:'ve| have| just)* )?\w+[^e\W]ed\b/i;

/** The user has a command for this already. Some agents record its text, which opens with a heading. */
const CALLS_COMMAND = /^[/$][\w:-]+(?: \S+){0,2}$|^# /;

interface Typed {
  id: string;
  session: string;
  words: string;
}

export interface WordGroup {
  label: string;
  /** By each turn's id, the sentence in which it says so. */
  members: Map<string, string>;
  /** The opposite was said at least half as often. */
  isContested: boolean;
}

/** A sentence, and the turns that hold it. */
interface Said<Turn = Typed> {
  sentence: Sentence;
  turns: Turn[];
}

/** Largest first. `turns` are oldest first. One word is a request only if `hasRoutine`: the agent does the same upon it. */
export function groupByWords(turns: Typed[], hasRoutine: (turns: Typed[]) => boolean): WordGroup[] {
  const wordings = [...groupBy(turns, ({ words }) => words)];
  const groups = labelsAmong(wordings).map((label) => ({
    label,
    isBare: isOneWord(label),
    core: coreOf(label),
    saying: [] as Said[],
    opposing: [] as Said[],
  }));
  const allTerms = groups.flatMap(({ label }) => [...label.terms, ...label.values]);
  const uses = groupBy(allTerms, String);
  const rarest = (terms: string[]): string[] =>
    terms.toSorted((a, b) => (uses.get(a)?.length ?? 0) - (uses.get(b)?.length ?? 0)).slice(0, 1);
  scanSentences(
    wordings,
    ownSentences,
    groups,
    // Many labels may differ only in a number, so that counts as a word here.
    ({ core, label }) => rarest([...core, ...label.values]),
    (group, said) => {
      const { label, isBare, core } = group;
      const { terms, clauses } = said.sentence;
      if (!core.every((term) => terms.includes(term))) return;
      const isAsBare = terms.every((term) => core.includes(term) || isEveryday(term));
      if ((!isBare || isAsBare) && says(said.sentence, label)) group.saying.push(said);
      else if (
        core.some((term) => bannedIn(said.sentence).has(term) !== bannedIn(label).has(term)) &&
        clauses.some(({ isOrder }) => isOrder)
      )
        group.opposing.push(said);
    },
  );
  const taken = new Set<Said>();
  return groups
    .map((group) => ({ ...group, sessions: sessionsOf(group.saying) }))
    .filter(({ sessions, isBare, saying }) => sessions >= MIN_SESSIONS && (!isBare || hasRoutine(turnsOf(saying))))
    .sort((a, b) => b.sessions - a.sessions)
    .flatMap(({ label, saying, opposing, sessions }) => {
      if (2 * turnsOf(saying.filter((said) => taken.has(said))).length >= turnsOf(saying).length) return [];
      for (const said of saying) taken.add(said);
      const members = saying.flatMap(({ sentence, turns }) => turns.map(({ id }) => [id, sentence.text] as const));
      return {
        label: withoutChatter(label.text),
        members: new Map(members),
        isContested: 2 * sessionsOf(opposing) >= sessions,
      };
    });
}

/** Calls `show` with each search and each sentence that holds one of its terms. To save memory, it keeps none. */
export function scanSentences<Turn, Search>(
  wordings: Iterable<[string, Turn[]]>,
  read: (words: string) => Sentence[],
  searches: Search[],
  termsOfSearch: (search: Search) => string[],
  show: (search: Search, said: Said<Turn>) => void,
): void {
  const byTerm = groupBy(
    searches.flatMap((search) => termsOfSearch(search).map((term) => ({ term, search }))),
    ({ term }) => term,
  );
  for (const [words, turns] of byTerm.size > 0 ? wordings : [])
    for (const sentence of read(words)) {
      const said = { sentence, turns };
      const near = new Set<Search>();
      for (const term of [...sentence.terms, ...sentence.values])
        for (const { search } of byTerm.get(term) ?? []) near.add(search);
      for (const search of near) show(search, said);
    }
}

/** The sentences of a turn that the user is likely to have typed. */
function ownSentences(words: string): Sentence[] {
  if (CALLS_COMMAND.test(words) || authorOf(words.replaceAll(' ⏎ ', '\n')) !== 'person') return [];
  const lines = words.split(' ⏎ ');
  return sentencesOf(lines.length > MAX_LINES ? `${lines[0]}\n${words.includes('…') ? '' : lines.at(-1)}` : words);
}

/** Of the sentences with the same words, the commonest. Those said most come first, and then the newest. */
function labelsAmong(wordings: [string, Typed[]][]): Sentence[] {
  const all = wordings
    .filter(([words]) => words.length <= MAX_LABEL.chars + MAX_REST_CHARS.ofOrder)
    .reverse()
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, MAX_WORDINGS)
    .flatMap(([words, turns]) => ownSentences(words).map((sentence) => ({ sentence, turns })));
  const keyOf = ({ sentence }: Said): string =>
    [new Set([...sentence.terms, ...sentence.values]), bannedIn(sentence)].map((set) => [...set].sort()).join('|');
  const commonestFirst = (a: Said, b: Said): number =>
    b.turns.length - a.turns.length || a.sentence.text.length - b.sentence.text.length;
  return [...groupBy(all.filter(canLabel), keyOf).values()]
    .map((same) => ({ same, sessions: sessionsOf(same) }))
    .sort((a, b) => b.sessions - a.sessions)
    .slice(0, MAX_LABELS)
    .flatMap(({ same }) => same.sort(commonestFirst)[0]?.sentence ?? []);
}

function canLabel({ sentence, turns }: Said): boolean {
  const { text, terms, values, clauses } = sentence;
  if (text.length > MAX_LABEL.chars || terms.length > MAX_LABEL.terms || FRAGMENT.test(text)) return false;
  if ((values.length === 0 && terms.every(isEveryday)) || isCourtesy(text)) return false;
  if (REPORT.test(withoutChatter(text))) return false;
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
  return (isSameMood || isSameButForEndings(sentence, label)) && agrees(sentence, label);
}

/** "Lint fails" looks like an order, and is "lint is failing". The first word's ending does tell a mood. */
function isSameButForEndings(a: Sentence, b: Sentence): boolean {
  const [one, other] = [a, b].map(({ text }) => wordsOf(text).find(termOf));
  return a.terms.length > 1 && a.terms.join() === b.terms.join() && one === other;
}

/** The terms that a sentence must hold to say the label, or its opposite. */
function coreOf(label: Sentence): string[] {
  const { terms } = label;
  const choices = [terms.filter((term) => bannedIn(label).has(term)), terms.filter((term) => !isEveryday(term)), terms];
  return choices.find(({ length }) => length > 0) ?? [];
}

/** "Use pnpm" and "never amend" have one term too, but say what to do with it. */
function isOneWord({ text, terms, values, clauses }: Sentence): boolean {
  return new Set(terms).size + values.length === 1 && !(clauses[0]?.isOrder && statesRule(text));
}

function turnsOf(saying: Said[]): Typed[] {
  return saying.flatMap(({ turns }) => turns);
}

function sessionsOf(saying: Said[]): number {
  return new Set(turnsOf(saying).map(({ session }) => session)).size;
}
