// Spends what mining left of a pass's budget on the candidates that are about to surface.

import type { Mined } from '../../core/candidate.js';
import { isMined } from '../../core/candidate.js';
import { materialOf } from '../../core/material.js';
import { getCandidate } from '../../store/candidates.js';
import { plural } from '../../text/cut.js';
import type { Gate, Sent } from '../backends/gate.js';
import type { Destination } from '../backends/routes.js';
import { aboutToSurface, awaitsJudge } from '../score/surface.js';
import type { JudgeContext } from './prompt.js';
import { replayBatch } from './replay.js';
import { rewriteBatch } from './rewrite.js';
import { judgeBatch } from './verdicts.js';

const MAX_REWRITES = 2;
/** A rewrite is of no use without the call that judges it. */
const CALLS_PER_REWRITE = 2;

interface Bench extends JudgeContext {
  /** Why this destination takes no more questions in this pass. */
  closed: string | null;
  shown: Set<string>;
  mendable: string[];
}

/** Returns, for each destination, why a candidate that may take it was left without a verdict. */
export async function judgeCandidates(
  destinations: Destination[],
  gate: Gate,
  onProgress?: (message: string) => void,
): Promise<Map<Destination, string>> {
  const { store } = gate;
  const benches = destinations.map(
    (destination): Bench => ({ gate, destination, closed: null, shown: new Set(), mendable: [] }),
  );
  const isOpen = (bench: Bench): boolean => bench.closed === null && !gate.signal?.aborted;
  const nextOf = ({ destination }: Bench): Mined[] =>
    aboutToSurface(store, gate.workspace).filter((each) => gate.allows(destination.route, materialOf(each)));
  const waitingAt = (bench: Bench): Mined[] =>
    isOpen(bench) ? nextOf(bench).filter((each) => awaitsJudge(each) && !bench.shown.has(each.id)) : [];

  // Each weak one frees its place for the next best, so this goes on until every place has a verdict.
  for (;;) {
    const [next] = benches
      .map((bench) => ({ bench, waiting: waitingAt(bench) }))
      .sort((a, b) => b.waiting.length - a.waiting.length);
    if (!next || next.waiting.length === 0) break;
    onProgress?.(`Judging ${plural(next.waiting.length, 'candidate')} with ${next.bench.destination.backend.name}`);
    await judge(next.waiting, next.bench);
  }
  for (const bench of benches) {
    for (let round = 0; round < MAX_REWRITES && isOpen(bench); round += 1) await mend(bench);
  }
  for (const bench of benches.filter(isOpen)) {
    const passed = nextOf(bench).filter((each) => each.judge?.verdict === 'passed' && bench.shown.has(each.id));
    if (passed.length > 0) await replayBatch(passed, bench);
  }
  return new Map(benches.map(({ destination, closed }) => [destination, closed ?? 'The judge gave no verdict on it.']));
}

async function judge(waiting: Mined[], bench: Bench): Promise<void> {
  const { asked, shown, mendable } = await judgeBatch(waiting, bench);
  for (const id of shown) bench.shown.add(id);
  bench.mendable.push(...mendable);
  bench.closed = asked ? reasonToStop(asked) : 'It is too long for the judge’s prompt.';
}

async function mend(bench: Bench): Promise<void> {
  const load = (ids: string[]): Mined[] =>
    ids.flatMap((id) => getCandidate(bench.gate.store, id) ?? []).filter(isMined);
  const weak = load(bench.mendable.splice(0)).filter(
    (each) =>
      !each.edited &&
      (each.judge?.rewrites ?? 0) < MAX_REWRITES &&
      bench.gate.allows(bench.destination.route, materialOf(each)),
  );
  if (weak.length === 0 || bench.gate.budget.callsLeft() < CALLS_PER_REWRITE) return;
  const { asked, changed } = await rewriteBatch(weak, bench);
  bench.closed = asked && reasonToStop(asked);
  if (changed.length > 0 && !bench.gate.signal?.aborted) await judge(load(changed), bench);
}

function reasonToStop(asked: Sent): string | null {
  if (asked.status === 'withheld') return 'The settings changed before the judge was asked.';
  if (asked.status === 'ok') return null;
  if (asked.status === 'stopped') return 'The budget left no room for the judge.';
  // A reply may quote any lesson of its prompt, so it is not copied onto the others.
  const { kind } = asked.call.error;
  return kind === 'invalid_reply' ? 'The judge’s reply could not be read.' : 'The call to the judge failed.';
}
