// The one approval that no person gives. It is opt-in, and for memories only, which write no file of an agent's.

import { type Candidate, isMined } from '../../core/candidate.js';
import { lackOfSupport } from '../../core/eligibility.js';
import { materialOf } from '../../core/material.js';
import type { Workspace } from '../../core/workspace.js';
import { seenText, ungroundedCommands } from '../../mine/score/grounding.js';
import { exclusionsOf } from '../../read/project/known.js';
import { listCandidates } from '../../store/candidates.js';
import { standingDecisions } from '../../store/decisions.js';
import { getLesson } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { decide } from './decide.js';
import { planInstall } from './install.js';
import { attempt } from './plan.js';
import { suggestInstall } from './suggest.js';

/** Approves the pending memories that are beyond doubt, or just the one named by `only`. Returns their ids. */
export function approveMemories(store: Store, workspace: Workspace, only?: string): string[] {
  if (!workspace.config.auto_approve_memories) return [];
  return store.write(() =>
    listCandidates(store, 'pending')
      .filter((each) => (only === undefined || each.id === only) && isBeyondDoubt(store, workspace, each))
      .filter((each) => approve(store, workspace, each))
      .map(({ id }) => id),
  );
}

function isBeyondDoubt(store: Store, workspace: Workspace, candidate: Candidate): boolean {
  // An error is anybody's text.
  if (!isMined(candidate) || candidate.mistakes) return false;
  const { id, signals, evidence, memory, body } = candidate;
  const isPlainMemory = suggestInstall(candidate).form === 'memory' && !candidate.response_guard && !candidate.check;
  const isVerified =
    lackOfSupport(candidate) === null &&
    signals.quotes_missing === 0 &&
    ungroundedCommands([body, memory?.fix, memory?.verification].join('\n'), seenText(evidence)).length === 0;
  // Skip a memory that was decided before, or undoing its approval would only approve it again.
  const isUntouched = !candidate.edited && !getLesson(store, id) && standingDecisions(store, { id }).length === 0;
  return (
    isPlainMemory &&
    isVerified &&
    isUntouched &&
    !candidate.conflicts?.length &&
    !materialOf(candidate).from.some((place) => exclusionsOf(workspace).coversAny(place))
  );
}

/** The action is not "install", so that it is never taken for a sign of the user's taste. */
function approve(store: Store, workspace: Workspace, pending: Candidate): boolean {
  const plan = { ...planInstall(store, workspace, pending, suggestInstall(pending)), action: 'auto_install' };
  // With a risk finding or a name that is taken, it waits for a person.
  return !(attempt(() => decide(store, workspace, plan)) instanceof Error);
}
