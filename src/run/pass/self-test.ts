import type { CandidateRecord } from '../../../state/generated/candidate.js';
import type { Config } from '../../../state/generated/config.js';
import { shippedPath } from '../../config/paths.js';
import { toRecord } from '../../core/candidate.js';
import { SkillmineError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { planRoutes } from '../../mine/backends/routes.js';
import { listCandidates } from '../../store/candidates.js';
import { readConsent, writeConsent } from '../../store/consent.js';
import { withStore } from '../../store/open.js';
import { rehearse } from '../../store/rehearsal.js';
import { type PassOptions, type PassSummary, runPass } from './pass.js';

/** The sample is sorted, written and judged. One more is for a retry or a fallback model. */
const MAX_CALLS = 4;

interface SelfTest {
  backend: Config['mining_backend'];
  summary: PassSummary;
  candidates: CandidateRecord[];
}

/** Runs a whole pass over the bundled sample. Of the user's state, only the ledger is touched. */
export function runSelfTest(
  workspace: Workspace,
  options: Pick<PassOptions, 'onProgress' | 'signal'>,
): Promise<SelfTest> {
  const calls = Math.min(MAX_CALLS, workspace.config.max_calls_per_run, workspace.config.max_calls_per_day);
  // The sample is nobody's private text, so under `auto` it may go to whichever CLI is installed.
  const backend = (calls > 0 && planRoutes(workspace)[0]?.backend) || 'rules';
  const forSample = (config: Config): Config => ({
    ...config,
    sources: ['jsonl_dir'],
    jsonl_dirs: [shippedPath('sample')],
    scope: 'all',
    exclude_projects: [],
    settle_minutes: 0,
    send_instructions: false,
    mining_backend: backend,
    max_calls_per_run: Math.max(1, calls),
  });
  const sampling = {
    ...workspace,
    config: forSample(workspace.config),
    reloadConfig: () => forSample(workspace.reloadConfig()),
  };
  return rehearse(sampling, async (trial) => {
    writeConsent(trial.paths, readConsent(workspace.paths));
    const summary = await withStore(workspace, (payer) => runPass(trial, { ...options, payer }), { repeatable: false });
    if (!summary) throw new SkillmineError('The self-test cannot run inside one of skillmine’s own model calls.');
    return { backend, summary, candidates: await withStore(trial, (store) => listCandidates(store).map(toRecord)) };
  });
}
