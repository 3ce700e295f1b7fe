// Groups the user's turns into themes, and ranks those by what a lesson would save. It needs no model.

import type { StoredTurn } from '../../store/turns.js';
import { unpackSentences } from '../../text/clauses.js';
import { cosine, type Weights } from '../../text/likeness.js';
import { findKeys, type Key, type Occurrence, weighByRarity } from './count.js';
import { EDITED, type Weigh } from './keys.js';

/** Two keys mark one theme if the sentences around them are this alike. */
const SAME = 0.75;
/** What it adds to their likeness if the same command always follows both. */
const SAME_ACTION = 0.3;
/** A key adds nothing if one theme has this share of its sentences already. */
const COVERED = 0.5;
const TWIN = 2 / 3;

/** One word says little ("status"), unless the agent always does the same upon it. */
const SINGLE = { least: 0.25, perLift: 0.5 };
/** The name of a product recurs too, but with another verb each time, and with no command that usually follows. */
const AGREEMENT = { enough: 0.3, least: 0.5 };
/** A key is described by its clearest turns, so that a common one costs no more than a rare one. */
const SAMPLE = 60;

export interface Group {
  /** Set if it was pinned. */
  id?: string;
  keys: string[];
  members: Occurrence[];
  /** The mean clarity of its sessions. */
  quality: number;
}

interface Cluster extends Group {
  /** What a lesson would save. */
  worth: number;
  words: Weights;
  /** For each command, how much more often it follows these turns than others. */
  lifts: Weights;
  sentences: Set<string>;
}

/** Best first. `pinned` has the id of the theme that a key belongs to, whatever it is like. */
export function groupTurns(turns: StoredTurn[], pinned: ReadonlyMap<string, string>): Group[] {
  const weigh = weighByRarity(turns);
  const usual = ratesOfActions(turns);
  const waiting = findKeys(turns, weigh, new Set(pinned.keys())).map((key) => ({
    key,
    id: pinned.get(key.digest),
    cluster: clusterOf(key, weigh, usual),
  }));
  waiting.sort((a, b) => Number(!a.id) - Number(!b.id) || b.cluster.worth - a.cluster.worth);

  const clusters: Cluster[] = [];
  for (const { key, id, cluster } of waiting) {
    const cover = id ? undefined : clusters.find((other) => covers(other, cluster));
    // The few turns of a hint that its theme lacks are the same request in other words, or in another language.
    const home = id
      ? clusters.find((other) => other.id === id)
      : (nearest(cluster, clusters) ?? (key.kind === 'hint' ? cover : undefined));
    if (home) absorb(home, cluster);
    else if (!cover) clusters.push(id ? { ...cluster, id } : cluster);
  }
  return diversify(withoutTwins(clusters));
}

function clusterOf({ digest, kind, occurrences }: Key, weigh: Weigh, usual: Weights): Cluster {
  const sample = occurrences.toSorted((a, b) => b.clarity - a.clarity).slice(0, SAMPLE);
  const [words, verbs] = [new Map<string, number>(), new Map<string, number>()];
  for (const { source, sentence } of sample) {
    const { terms = [], clauses = [] } = unpackSentences(source.sentences)[sentence] ?? {};
    const length = Math.hypot(...[...new Set(terms)].map(weigh));
    for (const term of new Set(terms)) add(words, term, weigh(term) / length);
    for (const verb of new Set(clauses.flatMap((clause) => (clause.isOrder ? clause.terms.slice(0, 1) : []))))
      add(verbs, verb, 1 / sample.length);
  }
  const rates = ratesOfActions(sample.map(({ source }) => source));
  const lifts = new Map([...rates].map(([action, rate]) => [action, rate - (usual.get(action) ?? 0)]));
  const lift = Math.max(0, ...lifts.values());
  const agreement = Math.min(1, Math.max(AGREEMENT.least, Math.max(lift, ...verbs.values()) / AGREEMENT.enough));
  // What is said many times within one session is that session's subject, and no habit.
  const spread = Math.sqrt(new Set(occurrences.map(({ source }) => source.session)).size / occurrences.length);
  const scale = agreement * spread * (kind === 'word' ? SINGLE.least + SINGLE.perLift * lift : 1);
  const members = occurrences.map((each) => ({ ...each, clarity: each.clarity * scale }));
  return { keys: [digest], members, words, lifts, sentences: new Set(members.map(placeOf)), ...measure(members) };
}

function nearest(cluster: Cluster, others: Cluster[]): Cluster | undefined {
  let best: { likeness: number; other?: Cluster } = { likeness: SAME };
  for (const other of others) {
    const shared = [...cluster.lifts].map(([action, lift]) => Math.min(lift, other.lifts.get(action) ?? 0));
    const likeness = cosine(cluster.words, other.words) + SAME_ACTION * Math.max(0, ...shared);
    if (likeness >= best.likeness) best = { likeness, other };
  }
  return best.other;
}

/** Two themes that began apart, as "commit" and "push" do, may have grown into the same turns. */
function withoutTwins(clusters: Cluster[]): Cluster[] {
  const kept: Cluster[] = [];
  for (const cluster of clusters.sort((a, b) => b.worth - a.worth)) {
    const twin = cluster.id ? undefined : kept.find((other) => covers(other, cluster, TWIN));
    if (twin) absorb(twin, cluster);
    else kept.push(cluster);
  }
  return kept;
}

function covers({ sentences }: Cluster, other: Cluster, share = COVERED): boolean {
  let shared = 0;
  for (const sentence of other.sentences) if (sentences.has(sentence)) shared += 1;
  return shared >= share * other.sentences.size;
}

/** The first key still describes the theme, so that it does not drift as it grows. */
function absorb(home: Cluster, { keys, members, sentences }: Cluster): void {
  const byTurn = new Map(home.members.map((member) => [member.turn, member]));
  for (const member of members)
    if (member.clarity > (byTurn.get(member.turn)?.clarity ?? 0)) byTurn.set(member.turn, member);
  for (const sentence of sentences) home.sentences.add(sentence);
  home.keys.push(...keys);
  home.members = [...byTurn.values()];
  Object.assign(home, measure(home.members));
}

/** Quality counts twice: as the chance that the turns ask for one thing, and as the share of each that a lesson spares. */
function measure(members: Occurrence[]): Pick<Cluster, 'quality' | 'worth'> {
  const best = new Map<string, number>();
  for (const { source, clarity } of members) best.set(source.session, Math.max(clarity, best.get(source.session) ?? 0));
  const quality = [...best.values()].reduce((sum, clarity) => sum + clarity, 0) / best.size;
  return { quality, worth: quality ** 2 * (best.size - 1) };
}

/** A theme that is much like one above it would save less than it seems to. */
function diversify(clusters: Cluster[]): Cluster[] {
  const waiting = clusters.map((cluster) => ({ cluster, worth: cluster.worth }));
  const ranked: Cluster[] = [];
  while (waiting.length > 0) {
    const { cluster } = waiting.sort((a, b) => b.worth - a.worth).shift() as (typeof waiting)[number];
    ranked.push(cluster);
    for (const each of waiting)
      each.worth = Math.min(each.worth, each.cluster.worth * (1 - cosine(each.cluster.words, cluster.words)));
  }
  return ranked;
}

/** The share of these turns that each command followed. */
function ratesOfActions(turns: StoredTurn[]): Weights {
  const rates = new Map<string, number>();
  for (const { actions } of turns)
    for (const action of actions.split('\n')) if (action && action !== EDITED) add(rates, action, 1 / turns.length);
  return rates;
}

function add(weights: Map<string, number>, name: string, weight: number): void {
  weights.set(name, (weights.get(name) ?? 0) + weight);
}

function placeOf({ turn, sentence }: Occurrence): string {
  return `${turn} ${sentence}`;
}
