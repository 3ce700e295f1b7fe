// The mistakes as this user's settings show them, and the candidates that are about them.

import type { Evidence } from '../../state/generated/candidate.js';
import type { Statement } from '../agents/instructions/lines.js';
import { Instructions } from '../agents/instructions/written.js';
import type { Candidate, Mined } from '../core/candidate.js';
import { digest } from '../core/digest.js';
import { firstOfEach } from '../core/group.js';
import { quoteAt } from '../core/material.js';
import { memoize } from '../core/memoize.js';
import { type Moment, type MomentLine, renderLines } from '../core/moment.js';
import { sessionKey } from '../core/session-key.js';
import type { Workspace } from '../core/workspace.js';
import { findCause } from '../find/mistakes/cause.js';
import { findMistakes, type Mistake } from '../find/mistakes/group.js';
import { exclusionsOf } from '../read/project/known.js';
import { candidatesOfMistake } from '../store/candidates.js';
import { standingDecisions } from '../store/decisions.js';
import { type StoredFailure, stampOfFailures } from '../store/failures.js';
import type { Store } from '../store/store.js';
import { mergeEvidence } from './score/evidence.js';

const MAX_QUOTES = 20;

const loaded = new WeakMap<Store, { stamp: string; mistakes: Mistake[] }>();

export function mistakesOf(store: Store, workspace: Workspace): Mistake[] {
  const stamp = JSON.stringify([stampOfFailures(store), workspace.config]);
  const last = loaded.get(store);
  if (last?.stamp === stamp) return last.mistakes;
  const exclusions = exclusionsOf(workspace);
  const mistakes = findMistakes(store, (failure) => exclusions.isActive && exclusions.coversAny(failure));
  loaded.set(store, { stamp, mistakes });
  return mistakes;
}

export function isDismissed(store: Store, { id }: Mistake): boolean {
  return standingDecisions(store, { id, limit: 1 })[0]?.action === 'dismiss_mistake';
}

/** Returns a function that finds the line of the user's instructions that asks for what fails. */
export function causesIn(store: Store, workspace: Workspace): (mistake: Mistake) => Statement | undefined {
  const instructions = new Instructions(store, workspace);
  return memoize((mistake) => findCause(mistake, instructions)?.statement);
}

/** An installed one first, then one in the queue. */
export function coverOfMistake(store: Store, { id }: Mistake): Candidate | undefined {
  const all = candidatesOfMistake(store, id).filter((each) => !each.merged_into);
  const order = ['installed', 'pending', 'rejected', 'scratch'];
  return all.sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status))[0];
}

/** Ties a candidate to a mistake. It gains one quote from each session, the latest first. */
export function withMistake(candidate: Mined, { id, failures, sessions, fix }: Mistake): Mined {
  const latest = firstOfEach(failures.toReversed(), sessionKey);
  const quoted = [...(fix ? [fix.example] : []), ...latest.slice(0, MAX_QUOTES)].map(citeFailure);
  return {
    ...candidate,
    evidence: mergeEvidence(candidate.evidence, quoted.slice(0, Math.max(0, MAX_QUOTES - candidate.evidence.length))),
    signals: { ...candidate.signals, sessions },
    mistakes: [...new Set([...(candidate.mistakes ?? []), id])],
  };
}

export function citeFailure(failure: StoredFailure): Evidence {
  const { id: moment, lines } = momentOfFailure(failure);
  return { ...quoteAt(failure, lines[0]?.[1] ?? ''), moment, voice: 'agent', context: renderLines(lines) };
}

/** As the writer and the reviewer see it. */
export function momentOfFailure(failure: StoredFailure, redact = (text: string): string => text): Moment {
  const { task, call, command, error, fix } = failure;
  const lines: MomentLine[] = [['failed', redact(`${command} → ${error}`)]];
  if (fix) lines.push(['passed', redact(fix)]);
  return { ...failure, id: digest(task, 'failure', call), kind: 'procedure', priority: 0, extent: 0, lines };
}
