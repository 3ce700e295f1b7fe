// The backend that needs no model. What it has seen stays open to a model later.

import type { Draft } from '../../../state/generated/draft.js';
import { isConfigCurrent } from '../../config/load.js';
import { redactLines } from '../../core/moment.js';
import { type BacklogMoment, countMoments, markRuled, waitingForRules } from '../../store/backlog.js';
import type { Gate } from '../backends/gate.js';
import { isRouted, type Route } from '../backends/routes.js';
import type { MineSummary } from '../miner.js';
import { settledBy } from '../planner.js';
import { admitDrafts } from '../score/admit.js';
import { recurringSequence } from './sequences.js';
import { standingInstructions } from './standing.js';

const MOMENTS_PER_COMMIT = 1000;
/** A task's digest has no template: it takes a model to tell what in it will be needed again. */
const TEMPLATES: Partial<Record<BacklogMoment['kind'], (moment: BacklogMoment) => Draft[]>> = {
  said: standingInstructions,
  sequence: recurringSequence,
};

/** Mines the moments that none of `routes` takes. */
export async function mineWithRules(routes: Route[], gate: Gate): Promise<MineSummary> {
  const { store, redact, signal, workspace } = gate;
  const summary: MineSummary = { mined: 0, created: 0, merged: 0, limit: null, failures: [] };
  const origins = countMoments(store)
    .filter(({ state, origin }) => state === 'new' && !isRouted(routes, origin))
    .map(({ origin }) => origin);
  const query = { origins, settledBy: settledBy(workspace), limit: MOMENTS_PER_COMMIT };
  while (origins.length > 0 && !signal?.aborted && isConfigCurrent(workspace)) {
    const count = store.write(() => {
      const moments = waitingForRules(store, query);
      for (const each of moments.filter(({ kind }) => kind in TEMPLATES)) {
        // Redacted again, since the user may have added a pattern.
        const moment = { ...each, lines: redactLines(each.lines, redact) };
        const drafts = TEMPLATES[moment.kind]?.(moment) ?? [];
        const admitted = admitDrafts(gate, drafts, { moments: [moment], backend: 'rules', now: workspace.host.now() });
        summary.created += admitted.created;
        summary.merged += admitted.merged;
      }
      const ids = moments.map(({ id }) => id);
      markRuled(store, ids);
      return moments.length;
    });
    if (count === 0) break;
    summary.mined += count;
    await new Promise(setImmediate);
  }
  return summary;
}
