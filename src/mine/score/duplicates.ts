// Finds the known candidates that say the same as a new one, and those that say the opposite.

import type { Config } from '../../../state/generated/config.js';
import { type Candidate, isMined } from '../../core/candidate.js';
import { lackOfGrounds } from '../../core/eligibility.js';
import { uniqueBy } from '../../core/group.js';
import { knownProjects } from '../../read/project/known.js';
import {
  candidatesCiting,
  candidatesWithKey,
  getCandidate,
  nearestCandidates,
  saveCandidates,
} from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { type Relation, relate, similarity } from '../../text/relation/relate.js';
import { termsOf } from '../../text/terms.js';
import { overlap } from './evidence.js';
import { areOfTwoProjects } from './merge.js';

const NEAREST = 16;
/** The similarity that two lessons need if something speaks against their being one. */
const DESPITE_DOUBT = 0.7;
const MAX_NEW_CONFLICTS = 3;
/** Limits a chain of merges, in case a hand-edited journal holds a cycle. */
const MAX_HOPS = 8;

interface Relatives {
  /** Nearest first. */
  duplicates: Candidate[];
  opposites: Candidate[];
}

export function findRelatives(store: Store, config: Config, fresh: Candidate): Relatives {
  const near = [...candidatesWithKey(store, fresh.key).filter(isLesson), ...neighboursOf(store, fresh)];
  const related = uniqueBy(near, ({ id }) => id)
    .sort((a, b) => similarity(fresh, b) - similarity(fresh, a))
    .map((other) => ({ other, relation: relationOf(store, fresh, other, config) }));
  const having = (wanted: string): Candidate[] =>
    related.filter(({ relation }) => relation === wanted).map(({ other }) => survivorOf(store, other));
  const opposites = having('opposite');
  const duplicates = [...having('same'), ...restatedBy(store, config, fresh)];
  return { duplicates: duplicates.filter(({ id }) => !opposites.some((other) => other.id === id)), opposites };
}

export function neighboursOf(store: Store, { name, title, description }: Candidate): Candidate[] {
  return nearestCandidates(store, termsOf(`${title}\n${name}\n${description}`), NEAREST).filter(isLesson);
}

export function isLesson(candidate: Candidate): boolean {
  return isMined(candidate) || (candidate.status === 'installed' && candidate.kind !== 'proposal');
}

/** The candidate that holds this one's evidence now. */
export function survivorOf(store: Store, candidate: Candidate): Candidate {
  let survivor = candidate;
  for (let hops = 0; survivor.merged_into && survivor.status === 'scratch' && hops < MAX_HOPS; hops += 1)
    survivor = getCandidate(store, survivor.merged_into) ?? survivor;
  return survivor;
}

/** Records each conflict on both candidates. A reviewer need not weigh rejected or unsupported ones. */
export function recordConflicts(store: Store, id: string, opposites: Candidate[]): void {
  const counts = (each: Candidate | undefined): each is Candidate =>
    each !== undefined && each.status !== 'rejected' && (each.status !== 'scratch' || lackOfGrounds(each) === null);
  for (const opposite of opposites.filter(counts).slice(0, MAX_NEW_CONFLICTS)) {
    const [own, other] = [getCandidate(store, id), getCandidate(store, opposite.id)];
    if (!counts(own) || !counts(other) || own.id === other.id) continue;
    // Opposite rules in different projects are no conflict.
    if (other.scope === 'project' && areOfTwoProjects(knownProjects(store.paths), other, own)) continue;
    saveCandidates(store, [...withConflict(own, other.id), ...withConflict(other, own.id)]);
  }
}

function relationOf(store: Store, fresh: Candidate, other: Candidate, config: Config): Relation {
  if (isTemplate(fresh) && isTemplate(other)) return fresh.title === other.title ? 'same' : 'different';
  const areApart = areOfTwoProjects(knownProjects(store.paths), other, fresh);
  // The user calls a command by its name, so there can be only one.
  if (fresh.key === other.key && fresh.form === 'command' && other.form === 'command' && !areApart) return 'same';
  // A model that wrote two lessons for two themes has told them apart, and only the judge overrules that.
  const areTwoThemes = fresh.themes && other.themes && !shareTheme(fresh, other) && fresh.key !== other.key;
  if (areTwoThemes && fresh.source.backend !== 'rules' && other.source.backend !== 'rules')
    return relate(fresh, other, config.dedup_similarity) === 'opposite' ? 'opposite' : 'different';
  // Two projects often have their own rules on one subject, in much the same words. Merging those spoils both.
  const isDoubtful = areApart || wereToldApart(fresh, other);
  const threshold = Math.max(config.dedup_similarity, isDoubtful ? DESPITE_DOUBT : 0);
  return relate(fresh, other, threshold, other.key === fresh.key);
}

/** A job and a wish about that job share most of their words, and so do neighbouring themes. */
function wereToldApart(a: Candidate, b: Candidate): boolean {
  const isJobAndWish = a.form && b.form && (a.form === 'command') !== (b.form === 'command');
  return Boolean(isJobAndWish || ((a.themes || b.themes) && !shareTheme(a, b)));
}

/** The rules write up commands in fixed words, so all such lessons read alike, and only their titles tell them apart. */
export function isTemplate({ source, category }: Candidate): boolean {
  return source.backend === 'rules' && (category === 'technique' || category === 'automation');
}

function withConflict(candidate: Candidate, id: string): Candidate[] {
  const { conflicts = [] } = candidate;
  return conflicts.includes(id) ? [] : [{ ...candidate, conflicts: [...conflicts, id] }];
}

/** The rules only restate the user's words, so a model's lesson from the same words is the same lesson. */
function restatedBy(store: Store, config: Config, fresh: Candidate): Candidate[] {
  if (fresh.source.backend === 'rules') return [];
  const sharing = fresh.evidence.flatMap((entry) =>
    candidatesCiting(store, [entry.moment ?? '']).filter(({ evidence }) =>
      evidence.some((other) => overlap(entry, other)),
    ),
  );
  // A turn may say two things, so sharing it with a theme's candidate is not enough: they must share the theme.
  return sharing
    .filter((other) => other.source.backend === 'rules' && (!other.themes || shareTheme(other, fresh)))
    .filter((other) => relate(fresh, other, config.dedup_similarity) !== 'opposite')
    .map((other) => survivorOf(store, other));
}

function shareTheme(a: Candidate, b: Candidate): boolean {
  return a.themes?.some((id) => b.themes?.includes(id)) ?? false;
}
