// Adds a duplicate to the candidate that says the same.

import type { Evidence } from '../../../state/generated/candidate.js';
import { type Candidate, isMined, isUndecided, type Mined } from '../../core/candidate.js';
import { lackOfGrounds } from '../../core/eligibility.js';
import { uniqueBy } from '../../core/group.js';
import { countSessionsIn } from '../../core/session-key.js';
import { knownProjects } from '../../read/project/known.js';
import type { Projects } from '../../read/project/projects.js';
import { saveCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { conceptsOf } from '../../text/terms.js';
import { mergeEvidence } from './evidence.js';
import { seenText, ungroundedCommands } from './grounding.js';
import { scopeOf, spansProjects } from './scope.js';
import { scoreInStore } from './score.js';

/** Each change writes the whole candidate again, so only the first and the latest quotes keep their excerpts. */
const CONTEXTS_AT_EACH_END = 10;
const KEPT_SHARE = 0.8;

/** Null if the duplicate brings nothing new. `isRewrite`: its author saw the known text whole, so the new text wins. */
export function mergeDuplicate(
  projects: Projects,
  known: Candidate,
  fresh: Mined,
  isRewrite = false,
): Candidate | null {
  if (fresh.evidence.length === 0 || (fresh.signals.doubt && !(isMined(known) && known.signals.doubt))) return null;
  if (!isMined(known)) {
    const evidence = mergeEvidence(known.evidence, fresh.evidence);
    return evidence.length > known.evidence.length
      ? { ...known, evidence, occurrences: countSessionsIn(evidence) }
      : null;
  }
  const isOpen = !known.edited && isUndecided(known);
  const isSound = lackOfGrounds(fresh) === null;
  const replaces =
    isOpen &&
    isSound &&
    ((isRewrite && fresh.body !== known.body) || isStandIn(known, fresh) || isBetter(projects, known, fresh));
  // When a doubtful draft is replaced, drop its quotes too: they were about something else.
  const earlier = replaces && known.signals.doubt ? [] : known.evidence;
  // The quotes that the body rests on come first, since the judge and the reviewer read those.
  const evidence = replaces ? mergeEvidence(fresh.evidence, earlier) : mergeEvidence(earlier, fresh.evidence);
  const themes = [...new Set([...(known.themes ?? []), ...(fresh.themes ?? [])])];
  const mistakes = [...new Set([...(known.mistakes ?? []), ...(fresh.mistakes ?? [])])];
  if (!replaces && evidence.length === known.evidence.length && themes.length === (known.themes?.length ?? 0))
    return null;

  const { id, created, status, surfaced } = known;
  const { judge, replay, ...unjudged } = known;
  // A known lesson keeps its name, by which the user may know it already.
  const identity = isStandIn(known, fresh) ? {} : { key: known.key, name: known.name };
  const base: Mined = replaces
    ? { ...unjudged, ...fresh, ...identity, ...sourcesOfBoth(known, fresh), id, created, status, surfaced }
    : { ...unjudged, ...(replay && { replay }), ...(judge && status !== 'scratch' && { judge }) };
  if (replaces && judge && status === 'pending')
    base.judge = { verdict: 'not_judged', reason: 'Its text was replaced after it entered the queue.' };

  const best = (name: 'llm_confidence' | 'llm_utility'): number =>
    Math.max(base.signals[name] ?? 0, isSound ? (fresh.signals[name] ?? 0) : 0);
  const merged: Mined = {
    ...base,
    updated: fresh.created,
    evidence: thinned(evidence),
    ...(themes.length > 0 && { themes }),
    ...(mistakes.length > 0 && { mistakes }),
    ...(isOpen && isSound && !base.check && fresh.check && { check: fresh.check }),
    signals: { ...base.signals, llm_confidence: best('llm_confidence'), llm_utility: best('llm_utility') },
  };
  const isLocal = known.scope === 'project' && !isStandIn(known, fresh);
  return isOpen ? { ...merged, scope: isLocal ? 'project' : scopeOf(projects, merged) } : merged;
}

/** Merges a candidate that was saved separately, and that an embedding or the judge later found to be a duplicate. */
export function foldInto(store: Store, known: Candidate, duplicate: Mined): void {
  if (known.status === 'rejected') {
    saveCandidates(store, [{ ...duplicate, repeats_rejected: known.id }]);
    return;
  }
  const merged = mergeDuplicate(knownProjects(store.paths), known, duplicate);
  // The evidence is saved first, so that a crash between the two lines loses none.
  saveCandidates(store, [...(merged ? [rescored(store, merged)] : []), { ...duplicate, merged_into: known.id }]);
}

/** Whether the two were written for different projects, so that the details of one may not hold in the other. */
export function areOfTwoProjects(projects: Projects, known: Candidate, fresh: Candidate): boolean {
  const isLocal = known.scope === 'project' || spansProjects(projects, known.evidence);
  return isLocal && fresh.scope === 'project' && spansProjects(projects, [...known.evidence, ...fresh.evidence]);
}

/** A known text gives way if it has no sound evidence, or if the rules wrote it and a model wrote the new one. */
function isStandIn(known: Candidate, fresh: Candidate): boolean {
  return lackOfGrounds(known) !== null || (known.source.backend === 'rules' && fresh.source.backend !== 'rules');
}

/** One body is kept whole: bullets from two would dangle, or say a thing twice. */
function isBetter(projects: Projects, known: Mined, fresh: Mined): boolean {
  if (fresh.source.backend === 'rules' || fresh.body === known.body || areOfTwoProjects(projects, known, fresh))
    return false;
  // What was written from a whole theme has seen more than what came from one moment, or from a smaller theme.
  if (fresh.themes && known.themes)
    return fresh.form === known.form && countSessionsIn(fresh.evidence) > countSessionsIn(known.evidence);
  if (fresh.themes || known.themes) return fresh.themes !== undefined;
  const seen = seenText([...known.evidence, ...fresh.evidence]);
  const [was, is] = [known, fresh].map(({ body }) => ungroundedCommands(body, seen).length) as [number, number];
  if (is !== was) return is < was;
  // Otherwise it must say nearly all that the known body says, and more.
  const [old, now] = [known, fresh].map(({ body }) => new Set(conceptsOf(body))) as [Set<string>, Set<string>];
  return now.size > old.size && [...old].filter((term) => now.has(term)).length >= KEPT_SHARE * old.size;
}

/** A new text may draw on the one that it replaces, so `forget` must reach it through the sources of either. */
export function sourcesOfBoth(known: Candidate, fresh: Candidate): Pick<Candidate, 'also_from'> {
  const all = uniqueBy([...(known.also_from ?? []), ...(fresh.also_from ?? [])], (each) => JSON.stringify(each));
  return all.length > 0 ? { also_from: all } : {};
}

export function thinned(evidence: Evidence[]): Evidence[] {
  return evidence.map((entry, index) => {
    const { context: _, ...bare } = entry;
    return index < CONTEXTS_AT_EACH_END || index >= evidence.length - CONTEXTS_AT_EACH_END ? entry : bare;
  });
}

export function rescored(store: Store, candidate: Candidate): Candidate {
  return isMined(candidate) ? scoreInStore(store, candidate) : candidate;
}
