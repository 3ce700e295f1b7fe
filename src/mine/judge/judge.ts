// Spends what mining left of a pass's budget on the candidates that are about to surface.

import { isMined, type Mined } from '../../core/candidate.js';
import { materialOf } from '../../core/material.js';
import { getCandidate } from '../../store/candidates.js';
import { plural } from '../../text/cut.js';
import type { Gate, Sent } from '../backends/gate.js';
import { currentOutage } from '../backends/outage.js';
import type { Destination, Route } from '../backends/routes.js';
import { aboutToSurface, awaitsJudge, type WhyNotJudged } from '../score/surface.js';
import type { JudgeContext } from './prompt.js';
import { replayBatch } from './replay.js';
import { rewriteBatch } from './rewrite.js';
import { judgeBatch } from './verdicts.js';

const MAX_REWRITES = 2;
/** A rewrite is of no use without the call that judges it. */
const CALLS_PER_REWRITE = 2;

interface Judging extends JudgeContext {
  /** Why this destination takes no more questions in this pass. */
  closed: string | null;
  shown: Set<string>;
  mendable: string[];
}

/** The routes that have a candidate to judge. */
export function routesToJudge(gate: Gate, routes: Route[]): Route[] {
  const { store, workspace } = gate;
  const waiting = workspace.config.model_judge ? aboutToSurface(store, workspace).filter(awaitsJudge) : [];
  return routes.filter((route) => waiting.some((each) => gate.allows(route, materialOf(each))));
}

/** `destinations` are those of the `routes` that may be called now. A call that fails does not fail the pass. */
export async function judgeCandidates(
  gate: Gate,
  routes: Route[],
  destinations: Destination[],
  onProgress?: (message: string) => void,
): Promise<WhyNotJudged> {
  const { store, workspace } = gate;
  const working = destinations.filter(({ route }) => !currentOutage(store, route.backend, workspace.host.now()));
  const judgings = (workspace.config.model_judge ? working : []).map(
    (destination): Judging => ({ gate, destination, closed: null, shown: new Set(), mendable: [] }),
  );
  const isOpen = (judging: Judging): boolean => judging.closed === null && !gate.signal?.aborted;
  const nextOf = ({ destination }: Judging): Mined[] =>
    aboutToSurface(store, workspace).filter((each) => gate.allows(destination.route, materialOf(each)));
  const waitingAt = (judging: Judging): Mined[] =>
    isOpen(judging) ? nextOf(judging).filter((each) => awaitsJudge(each) && !judging.shown.has(each.id)) : [];

  // Each weak one frees its place for the next best, so this goes on until every place has a verdict.
  for (;;) {
    const [next] = judgings
      .map((judging) => ({ judging, waiting: waitingAt(judging) }))
      .sort((a, b) => b.waiting.length - a.waiting.length);
    if (!next || next.waiting.length === 0) break;
    onProgress?.(`Judging ${plural(next.waiting.length, 'candidate')} with ${next.judging.destination.backend.name}`);
    await judge(next.waiting, next.judging);
  }
  for (const judging of judgings) {
    for (let round = 0; round < MAX_REWRITES && isOpen(judging); round += 1) await mend(judging);
  }
  for (const judging of judgings.filter((each) => isOpen(each) && each.shown.size > 0)) {
    const passed = nextOf(judging).filter((each) => each.judge?.verdict === 'passed' && judging.shown.has(each.id));
    if (passed.length > 0) await replayBatch(passed, judging);
  }
  return (candidate) => {
    const route = routes.find((each) => gate.allows(each, materialOf(candidate)));
    if (!route) return routes.length > 0 ? 'Its text may not be sent to the model in use.' : 'No model is in use.';
    const judging = judgings.find(({ destination }) => destination.route === route);
    if (!judging) return `The ${route.backend} backend was not available.`;
    return judging.closed ?? 'The judge gave no verdict on it.';
  };
}

async function judge(waiting: Mined[], judging: Judging): Promise<void> {
  const { asked, shown, mendable } = await judgeBatch(waiting, judging);
  for (const id of shown) judging.shown.add(id);
  judging.mendable.push(...mendable);
  judging.closed = asked ? reasonToStop(asked) : 'It is too long for the judge’s prompt.';
}

async function mend(judging: Judging): Promise<void> {
  const load = (ids: string[]): Mined[] =>
    ids.flatMap((id) => getCandidate(judging.gate.store, id) ?? []).filter(isMined);
  const weak = load(judging.mendable.splice(0)).filter(
    (each) =>
      !each.edited &&
      (each.judge?.rewrites ?? 0) < MAX_REWRITES &&
      judging.gate.allows(judging.destination.route, materialOf(each)),
  );
  if (weak.length === 0 || judging.gate.budget.callsLeft() < CALLS_PER_REWRITE) return;
  const { asked, changed } = await rewriteBatch(weak, judging);
  judging.closed = asked && reasonToStop(asked);
  if (changed.length > 0 && !judging.gate.signal?.aborted) await judge(load(changed), judging);
}

function reasonToStop(asked: Sent): string | null {
  if (asked.status === 'withheld') return 'The settings changed before the judge was asked.';
  if (asked.status === 'ok') return null;
  if (asked.status === 'stopped') return 'The budget left no room for the judge.';
  // A reply may quote any lesson of its prompt, so it is not copied onto the others.
  const { kind } = asked.call.error;
  return kind === 'invalid_reply' ? 'The judge’s reply could not be read.' : 'The call to the judge failed.';
}
