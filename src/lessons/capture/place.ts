// Saves a captured candidate. It was asked for, so it needs no score, no recurrence and no free place in the queue.

import type { Config } from '../../../state/generated/config.js';
import { type Candidate, isMined, type Mined } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { lackOfGrounds } from '../../core/eligibility.js';
import { findRelatives, recordConflicts } from '../../mine/score/duplicates.js';
import { mergeEvidence } from '../../mine/score/evidence.js';
import { mergeDuplicate } from '../../mine/score/merge.js';
import { scoreInStore } from '../../mine/score/score.js';
import { knownProjects } from '../../read/project/known.js';
import { getCandidate, saveCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';

/** The user asked for it, so it needs no score, no recurrence and no free place in the queue. */
export function placeCapture(store: Store, config: Config, fresh: Mined): { id: string; merged: boolean } {
  return store.write(() => {
    const { duplicates, opposites } = findRelatives(store, config, fresh);
    const own = duplicates.filter((each) => !each.merged_into);
    const having = (status: Candidate['status']): Candidate | undefined => own.find((each) => each.status === status);
    const rejected = having('installed') || having('pending') ? undefined : having('rejected');
    const isSound = lackOfGrounds(fresh) === null && !rejected;
    // An unverified draft may only replace an earlier capture that is also held back.
    const known = isSound
      ? (having('installed') ?? having('pending') ?? having('scratch'))
      : own.find((each) => each.status === 'scratch' && isReplaceable(each) && (rejected || lackOfGrounds(each)));

    const joined = known ? join(store, known, fresh) : { ...fresh, id: freeId(store, fresh.id) };
    const queued = isSound && joined.status === 'scratch' && ({ status: 'pending', surfaced: true } as const);
    const candidate = isMined(joined)
      ? scoreInStore(store, { ...joined, repeats_rejected: rejected?.id, ...queued })
      : joined;
    const unstamped = (each?: Candidate): string => JSON.stringify({ ...each, updated: undefined });
    if (unstamped(candidate) !== unstamped(known)) saveCandidates(store, [candidate]);
    recordConflicts(store, candidate.id, opposites);
    return { id: candidate.id, merged: known !== undefined && known.status !== 'scratch' };
  });
}

/** A capture replaces an unedited scratch candidate, or an earlier try in this session. Others gain its evidence. */
function join(store: Store, known: Candidate, fresh: Mined): Candidate {
  const { id, created, status, surfaced, conflicts, source, themes } = known;
  const isSameRequest = known.key === fresh.key && source.session_id === fresh.source.session_id;
  const isRetry = isReplaceable(known) && status === 'pending' && isSameRequest;
  if (isRetry || (status === 'scratch' && !known.edited)) {
    const evidence = mergeEvidence(fresh.evidence, lackOfGrounds(known) ? [] : known.evidence);
    const kept = { id, created, status, surfaced, conflicts, ...(themes && { themes }) };
    return { ...fresh, ...kept, updated: fresh.created, evidence };
  }
  const merged = mergeDuplicate(knownProjects(store.paths), known, fresh) ?? known;
  return status === 'installed' || known.edited ? merged : { ...merged, memory: known.memory ?? fresh.memory };
}

function isReplaceable({ source, edited }: Candidate): boolean {
  return source.backend === 'capture' && !edited;
}

function freeId(store: Store, id: string): string {
  return getCandidate(store, id) ? freeId(store, digest(id).slice(0, id.length)) : id;
}
