// Adds a repeat to the candidate that it repeats.

import type { Evidence } from '../../state/generated/candidate.js';
import type { Candidate, Mined } from '../model/candidate.js';
import { isMined } from '../model/candidate.js';
import { lackOfGrounds } from '../model/eligibility.js';
import { countSessionsIn } from '../model/session-key.js';
import { isRemote } from '../project/identify.js';
import { knownProjects } from '../project/known.js';
import { lastPart } from '../project/paths.js';
import type { Projects } from '../project/projects.js';
import { saveCandidates } from '../store/candidates.js';
import type { Store } from '../store/store.js';
import { mergeEvidence } from './evidence.js';
import { extendBody } from './extend.js';
import { scoreInStore } from './score.js';

/** Each change writes the whole candidate again, so only the first and the latest quotes keep their excerpts. */
const CONTEXTS_AT_EACH_END = 10;

/** Null if the repeat brings nothing new. */
export function mergeRepeat(projects: Projects, known: Candidate, fresh: Mined): Candidate | null {
  if (fresh.evidence.length === 0 || (fresh.signals.doubt && !(isMined(known) && known.signals.doubt))) return null;
  if (!isMined(known)) {
    const evidence = mergeEvidence(known.evidence, fresh.evidence);
    return evidence.length > known.evidence.length
      ? { ...known, evidence, occurrences: countSessionsIn(evidence) }
      : null;
  }
  const isOpen = !known.edited && (known.status === 'scratch' || known.status === 'pending');
  const isSound = lackOfGrounds(fresh) === null;
  const replaces = isOpen && isSound && isStandIn(known, fresh);
  // The quotes of a doubtful draft were not about this lesson.
  const evidence = replaces && known.signals.doubt ? fresh.evidence : mergeEvidence(known.evidence, fresh.evidence);
  if (!replaces && evidence.length === known.evidence.length) return null;

  const { id, created, status, surfaced } = known;
  const { judge, replay, ...unjudged } = known;
  const base: Mined = replaces
    ? { ...unjudged, ...fresh, id, created, status, surfaced }
    : { ...unjudged, ...(replay && { replay }), ...(judge && status !== 'scratch' && { judge }) };
  if (replaces && judge && status === 'pending')
    base.judge = { verdict: 'not_judged', reason: 'Its text was replaced after it entered the queue.' };

  const best = (name: 'llm_confidence' | 'llm_utility'): number =>
    Math.max(base.signals[name] ?? 0, isSound ? (fresh.signals[name] ?? 0) : 0);
  const extendsBody =
    isOpen && isSound && !replaces && fresh.source.backend !== 'rules' && !areOfTwoProjects(projects, known, fresh);
  return {
    ...base,
    updated: fresh.created,
    body: extendsBody ? extendBody(known, fresh) : base.body,
    evidence: thinned(evidence),
    also_from:
      extendsBody && (known.also_from || fresh.also_from)
        ? [...(known.also_from ?? []), ...(fresh.also_from ?? [])]
        : base.also_from,
    scope: status !== 'installed' && spansProjects(projects, evidence) ? 'global' : base.scope,
    signals: { ...base.signals, llm_confidence: best('llm_confidence'), llm_utility: best('llm_utility') },
  };
}

/** For a repeat that was saved as a candidate of its own before an embedding or the judge saw through it. */
export function foldInto(store: Store, known: Candidate, repeat: Mined): void {
  if (known.status === 'rejected') {
    saveCandidates(store, [{ ...repeat, repeats_rejected: known.id }]);
    return;
  }
  const merged = mergeRepeat(knownProjects(store.paths), known, repeat);
  // The evidence is saved first, so that a crash between the two lines loses none.
  saveCandidates(store, [...(merged ? [rescored(store, merged)] : []), { ...repeat, merged_into: known.id }]);
}

/** `fresh` was written for its own project and `known` for others, so the details of one do not hold in the other. */
export function areOfTwoProjects(projects: Projects, known: Candidate, fresh: Candidate): boolean {
  const isLocal = known.scope === 'project' || spansProjects(projects, known.evidence);
  return isLocal && fresh.scope === 'project' && spansProjects(projects, [...known.evidence, ...fresh.evidence]);
}

/** Two folders of one name may be clones that are gone. Only their remotes would show that they differ. */
export function spansProjects(projects: Projects, evidence: Evidence[]): boolean {
  const ids = evidence
    .map(({ project_id: id = '', project: path }) => projects.idOf({ id: id || path, path }))
    .filter(Boolean);
  return new Set(ids.filter(isRemote)).size > 1 || new Set(ids.map((id) => lastPart(id).toLowerCase())).size > 1;
}

/** Text that nothing sound stands behind must not borrow the standing of a later quote. */
function isStandIn(known: Candidate, fresh: Candidate): boolean {
  return lackOfGrounds(known) !== null || (known.source.backend === 'rules' && fresh.source.backend !== 'rules');
}

function thinned(evidence: Evidence[]): Evidence[] {
  return evidence.map((entry, index) => {
    const { context: _, ...bare } = entry;
    return index < CONTEXTS_AT_EACH_END || index >= evidence.length - CONTEXTS_AT_EACH_END ? entry : bare;
  });
}

export function rescored(store: Store, candidate: Candidate): Candidate {
  return isMined(candidate) ? scoreInStore(store, candidate) : candidate;
}
