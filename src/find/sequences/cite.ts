import { isMined } from '../../core/candidate.js';
import type { Moment } from '../../core/moment.js';
import { createVerifier } from '../../mine/score/evidence.js';
import { scopeOf } from '../../mine/score/scope.js';
import { scoreInStore } from '../../mine/score/score.js';
import { knownProjects } from '../../read/project/known.js';
import { getCandidate, saveCandidates } from '../../store/candidates.js';
import { candidatesOfSequence, sightingsOf } from '../../store/sequences.js';
import type { Store } from '../../store/store.js';

/** A sequence is mined once. Sessions that run it afterwards still count for its undecided lessons. */
export function citeNewSessions(store: Store, moment: Moment, now: number): void {
  for (const id of candidatesOfSequence(store, moment.id)) {
    const candidate = getCandidate(store, id);
    if (!isMined(candidate) || (candidate.status !== 'scratch' && candidate.status !== 'pending')) continue;
    const { evidence: known } = candidate;
    const quotes = new Set(known.filter((entry) => entry.moment?.startsWith(moment.id)).map((entry) => entry.quote));
    const uncited = sightingsOf(store, moment).filter(
      ({ agent, session }) => !known.some((entry) => entry.agent === agent && entry.session_id === session),
    );
    const added = createVerifier(uncited)([...quotes]).evidence;
    if (added.length === 0) continue;
    const evidence = [...known, ...added];
    const scope = scopeOf(knownProjects(store.paths), { ...candidate, evidence });
    saveCandidates(store, [
      scoreInStore(store, { ...candidate, evidence, scope, updated: new Date(now).toISOString() }),
    ]);
  }
}
