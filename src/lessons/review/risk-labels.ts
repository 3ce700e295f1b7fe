// The labels that lists show. They are cached, since the lint is slow to start. An install always lints afresh.

import { readFileSync } from 'node:fs';
import { exposedOfSkill } from '../../agents/forms/skill.js';
import { shippedPath } from '../../config/package-root.js';
import type { Candidate } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { listCandidates } from '../../store/candidates.js';
import { getRiskLabels, saveRiskLabels } from '../../store/risk-labels.js';
import type { Store } from '../../store/store.js';
import { lintExposed } from './outputs.js';

/** The risk labels of each candidate. Given none, it labels the queue, so that the next listing finds them cached. */
export async function labelRisks(
  store: Store,
  candidates: Candidate[] = listCandidates(store, 'pending'),
): Promise<string[][]> {
  const { version } = JSON.parse(readFileSync(shippedPath('package.json'), 'utf8'));
  const entries = candidates.map((candidate) => {
    const { id, name, title, description, trigger, body, tags, response_guard: guard, memory } = candidate;
    const stamp = digest(version, JSON.stringify([name, title, description, trigger, body, tags, guard, memory]));
    return { candidate, stamp, labels: getRiskLabels(store, id, stamp) };
  });
  const missing = entries.filter((entry) => !entry.labels);
  if (missing.length > 0) {
    for (const entry of missing)
      entry.labels = [
        ...new Set(
          exposedOfSkill(entry.candidate)
            .flatMap(lintExposed)
            .map(({ label }) => label),
        ),
      ];
    store.write(() => {
      for (const { candidate, stamp, labels = [] } of missing) saveRiskLabels(store, candidate.id, stamp, labels);
    });
  }
  return entries.map((entry) => entry.labels ?? []);
}
