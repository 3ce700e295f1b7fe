// Finds the keys that recur most, in time and memory that grow only as the history does.

import type { Member } from '../../store/themes.js';
import type { StoredTurn } from '../../store/turns.js';
import { isEveryday } from '../../text/terms.js';
import { ACTION, digestOfKey, eachKey, keyOf, SENSE, type Weigh } from './keys.js';

export const MIN_SESSIONS = 3;
const SHORTLIST = 200;
const EVERYDAY_WEIGHT = 0.5;
/** Most pairs of words are seen once. A table of counts by hash lets them pass without being remembered. */
const BUCKET_BITS = 24;

export interface Occurrence extends Member {
  source: StoredTurn;
}

export interface Key {
  digest: string;
  /** A hint is an action or a sense. */
  kind: 'pair' | 'word' | 'hint';
  /** One for each turn. */
  occurrences: Occurrence[];
}

interface Tally {
  sessions: number;
  turns: number;
  clarity: number;
  last: StoredTurn | null;
}

/** A word weighs more the fewer of this person's sessions hold it. A session's turns must stand together. */
export function weighByRarity(turns: StoredTurn[]): Weigh {
  const counts = new Map<string, { sessions: number; last: string }>();
  for (const { session, sentences } of turns) {
    for (const term of sentences.split(' ')) {
      const count = counts.get(term);
      if (!count) counts.set(term, { sessions: 1, last: session });
      else if (count.last !== session) Object.assign(count, { sessions: count.sessions + 1, last: session });
    }
  }
  const total = new Set(turns.map(({ session }) => session)).size;
  const weights = new Map<string, number>();
  for (const [term, { sessions }] of counts)
    weights.set(term, Math.log(1 + total / sessions) * (isEveryday(term) ? EVERYDAY_WEIGHT : 1));
  return (term) => weights.get(term) ?? 1;
}

/** The most promising keys, and those among `pinned` that recur at all. */
export function findKeys(turns: StoredTurn[], weigh: Weigh, pinned: ReadonlySet<string>): Key[] {
  const visit = (
    onKey: (turn: StoredTurn, first: string, second: string, sentence: number, clarity: number) => void,
  ): void => {
    for (const turn of turns) eachKey(turn, weigh, (a, b, sentence, clarity) => onKey(turn, a, b, sentence, clarity));
  };
  const buckets = new Uint8ClampedArray(2 ** BUCKET_BITS);
  visit((_, a, b) => {
    const bucket = bucketOf(a, b);
    buckets[bucket] = (buckets[bucket] ?? 0) + 1;
  });

  const tallies = new Map<string, Tally>();
  visit((turn, a, b, _, clarity) => {
    if ((buckets[bucketOf(a, b)] ?? 0) < MIN_SESSIONS) return;
    const key = keyOf(a, b);
    const tally = tallies.get(key) ?? { sessions: 0, turns: 0, clarity: 0, last: null };
    if (tally.last === turn) return;
    if (!tally.last) tallies.set(key, tally);
    tally.sessions += Number(tally.last?.session !== turn.session);
    tally.turns += 1;
    tally.clarity += clarity;
    tally.last = turn;
  });

  const promise = ({ sessions, turns, clarity }: Tally): number => ((sessions - 1) * clarity * sessions) / turns ** 2;
  const recurring = [...tallies].filter(([, { sessions }]) => sessions >= MIN_SESSIONS);
  recurring.sort(([a, first], [b, second]) => promise(second) - promise(first) || (a < b ? -1 : 1));
  const chosen = new Map<string, Key>();
  buckets.fill(0);
  for (const [place, [key]] of recurring.entries()) {
    if (place >= SHORTLIST && (pinned.size === 0 || !pinned.has(digestOfKey(key)))) continue;
    const [a = '', b = ''] = key.split('\t');
    chosen.set(key, {
      digest: digestOfKey(key),
      kind: a === ACTION || a === SENSE ? 'hint' : b ? 'pair' : 'word',
      occurrences: [],
    });
    buckets[bucketOf(a, b)] = 1;
  }
  visit((source, a, b, sentence, clarity) => {
    const found = buckets[bucketOf(a, b)] ? chosen.get(keyOf(a, b))?.occurrences : undefined;
    const last = found?.at(-1);
    if (last?.source !== source) found?.push({ source, turn: source.seq, sentence, clarity });
    else if (clarity > last.clarity) Object.assign(last, { sentence, clarity });
  });
  return [...chosen.values()];
}

/** FNV-1a. */
function bucketOf(first: string, second: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < first.length; at += 1) hash = Math.imul(hash ^ first.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash, 0x01000193);
  for (let at = 0; at < second.length; at += 1) hash = Math.imul(hash ^ second.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> BUCKET_BITS)) & (2 ** BUCKET_BITS - 1);
}
