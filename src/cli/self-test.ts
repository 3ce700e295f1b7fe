import { fromRecord } from '../core/candidate.js';
import { lackOfSupport } from '../core/eligibility.js';
import { adviseOnConsent } from '../mine/backends/consent.js';
import { runSelfTest } from '../run/pass/self-test.js';
import { plural } from '../text/cut.js';
import { askConsent } from './consent.js';
import { print, printJson, showProgress, warn } from './output.js';
import { abortOnSignals } from './signals.js';
import { describeSpend } from './wording.js';
import { openWorkspace } from './workspace.js';

export async function selfTest({ json }: { json?: boolean }): Promise<void> {
  const workspace = openWorkspace();
  await askConsent(workspace);
  const advice = adviseOnConsent(workspace);
  if (advice) warn(advice);
  const result = await runSelfTest(workspace, { onProgress: showProgress, signal: abortOnSignals() });
  showProgress('');
  const { backend, summary, candidates } = result;
  const passed = !summary.failed && summary.mined > 0;
  for (const problem of summary.problems) warn(problem);
  if (summary.limit && summary.mined === 0) warn(`The budget ${summary.limit} does not allow one call.`);
  if (!passed) process.exitCode = 1;
  if (json) return printJson({ ok: passed, ...result });

  print(
    `Read ${plural(summary.files, 'sample transcript')}, and mined ${plural(summary.mined, 'moment')} with ${backend}: ${describeSpend(summary)}.`,
  );
  for (const { status, score, category, title } of candidates)
    print(`  ${status.padEnd(8)}${score?.composite.toFixed(2) ?? ''}  ${category}: ${title}`);
  if (passed && candidates.length === 0)
    print('The backend answered, but found no lesson. The sample holds several, so try a stronger model.');
  const reasons = new Set(candidates.flatMap((candidate) => lackOfSupport(fromRecord(candidate)) ?? []));
  if (passed && summary.pending === 0 && candidates.length > 0) {
    print(
      `The backend answered, but nothing reached the queue: ${[...reasons].join('; ') || 'the scores were too low'}. Try a stronger model.`,
    );
  }
  print(passed ? 'Self-test passed. Nothing was kept but a note of what it spent.' : 'Self-test failed.');
  print(`Next: ${passed ? '"skillmine repeats" reads your own history' : '"skillmine doctor" checks the set-up'}.`);
}
