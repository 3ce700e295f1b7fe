// The user's word on a mistake. Each is a decision like any other, and can be undone.
import { type Candidate, isMined } from '../../core/candidate.js';
import { lackOfSupport } from '../../core/eligibility.js';
import type { Workspace } from '../../core/workspace.js';
import type { Mistake } from '../../find/mistakes/group.js';
import { causesIn, coverOfMistake, mistakesOf } from '../../mine/mistakes.js';
import { candidateOfMistake } from '../../mine/rules/mistakes.js';
import { candidatesOfMistake } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { decide } from './decide.js';
import { findOne, freed, heldBack } from './themes.js';

/** Queues a candidate for it, however full the queue is. One that is installed or waiting already is returned as it is. */
export function keepMistake(store: Store, workspace: Workspace, reference: string): Candidate {
  return decideOn(store, workspace, reference, 'keep_mistake', (mistake) => {
    const cover = coverOfMistake(store, mistake);
    if (cover?.status === 'installed' || cover?.status === 'pending') return { result: cover, candidates: [] };
    const isSound = isMined(cover) && cover.status === 'scratch' && !lackOfSupport(cover);
    const candidate = isSound ? cover : candidateOfMistake(store, workspace, mistake);
    // As a rule it would contradict the user's own line. As a memory it comes with the error.
    const form = causesIn(store, workspace)(mistake) && { form: 'memory' as const };
    const queued: Candidate = { ...candidate, ...form, status: 'pending', surfaced: true };
    return { result: queued, candidates: [queued] };
  });
}

/** It is no longer listed or mined, and the candidate that the rules wrote for it leaves the queue. */
export function dismissMistake(store: Store, workspace: Workspace, reference: string): string {
  return decideOn(store, workspace, reference, 'dismiss_mistake', ({ id }) => ({
    result: id,
    candidates: heldBack(candidatesOfMistake(store, id)),
  }));
}

export function restoreMistake(store: Store, workspace: Workspace, reference: string): string {
  return decideOn(store, workspace, reference, 'restore_mistake', ({ id }) => ({
    result: id,
    candidates: freed(candidatesOfMistake(store, id)),
  }));
}

function decideOn<T>(
  store: Store,
  workspace: Workspace,
  reference: string,
  action: string,
  plan: (mistake: Mistake) => { result: T; candidates: Candidate[] },
): T {
  return store.write(() => {
    const mistake = findOne(mistakesOf(store, workspace), ({ id }) => [id], reference, 'mistake');
    const { result, candidates } = plan(mistake);
    decide(store, workspace, { action, subject: { id: mistake.id, name: mistake.id }, theme: {}, candidates });
    return result;
  });
}
