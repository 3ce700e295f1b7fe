// A pass started by hand: for real, as a dry run, or on the bundled sample.

import { fromRecord } from '../core/candidate.js';
import { lackOfSupport } from '../core/eligibility.js';
import type { Workspace } from '../core/workspace.js';
import { adviseOnConsent } from '../mine/backends/consent.js';
import { offeredRoutes } from '../mine/backends/routes.js';
import { previewPass } from '../run/pass/dry-run.js';
import { type PassSummary, runPass } from '../run/pass/pass.js';
import { isMiningOff } from '../run/pass/problems.js';
import { runSelfTest } from '../run/pass/self-test.js';
import { plural } from '../text/cut.js';
import { askConsent } from './consent.js';
import { noteLossShown } from './loss.js';
import { printNext } from './next.js';
import { print, printJson, showProgress, warn } from './output.js';
import { abortOnSignals } from './signals.js';
import { describeRepeat, describeSpend, nothingFound } from './wording.js';
import { openWorkspace } from './workspace.js';

const INTERRUPTED = 130;

export interface PassFlags {
  full?: boolean;
  remine?: boolean;
  allowModel?: boolean;
  json?: boolean;
}

export async function pass({ full, remine, allowModel, json }: PassFlags): Promise<void> {
  const workspace = openWorkspace();
  await askConsent(workspace, { again: allowModel === true });
  const signal = abortOnSignals();
  const summary = await runPass(workspace, { full, remine, signal, onProgress: showProgress, onNotice: warn });
  showProgress('');
  for (const problem of summary?.problems ?? []) warn(problem);
  noteLossShown(summary?.problems ?? []);
  if (json) printJson(summary);
  else print(summary ? describePass(summary, workspace) : 'Another pass is already running, so this one did nothing.');
  if (summary && !json && !summary.failed && !signal.aborted && !isEmpty(summary))
    await printNext(workspace, ['review', 'connect', 'service', 'report']);
  if (summary?.failed) process.exitCode = 1;
  if (signal.aborted) process.exitCode = INTERRUPTED;
}

function describePass(summary: PassSummary, workspace: Workspace): string {
  const { files, changed, mined, calls, created, merged, pending, backlog } = summary;
  if (isEmpty(summary)) return nothingFound(summary.roots);
  const how = calls > 0 ? `in ${describeSpend(summary)}` : 'with the local rules';
  const lines = [
    changed > 0
      ? `Read ${changed} of ${plural(files, 'transcript')}.`
      : mined === 0 && `Nothing new in ${plural(files, 'transcript')}.`,
    mined + calls > 0 &&
      `Mined ${plural(mined, 'moment')} ${how}: ${plural(created, 'new candidate')}, ${merged} with more evidence.`,
    backlog > 0 && `Backlog: ${plural(backlog, 'moment')}. ${whyWaiting(summary, workspace)}`,
    mined > 0 && calls === 0 && modelHint(workspace),
    adviseOnConsent(workspace, 'declined'),
    summary.repeats.length > 0 && 'What you repeat most ("skillmine repeats" has more):',
    ...summary.repeats.map(
      (repeat) => `  ${describeRepeat(repeat)}${repeat.written_note ? `. ${repeat.written_note}` : ''}`,
    ),
    pending > 0 ? `Pending: ${plural(pending, 'lesson')}.` : 'Nothing is waiting for review.',
    pending === 0 && created > 0 && '"skillmine review list --all" shows what stayed in scratch, and why.',
  ];
  return lines.filter(Boolean).join('\n');
}

function isEmpty({ files, mined, backlog, pending }: PassSummary): boolean {
  return files + mined + backlog + pending === 0;
}

function whyWaiting({ limit, failed }: PassSummary, { config }: Workspace): string {
  if (failed) return 'Nothing is lost: the next pass tries again.';
  if (isMiningOff(config))
    return `Mining is off, since max_calls_per_${config.max_calls_per_run === 0 ? 'run' : 'day'} is 0.`;
  if (limit === 'subscription') return 'It waits until the limit of your subscription resets.';
  if (limit?.endsWith('_day')) return `The budget ${limit} is used up until tomorrow.`;
  if (limit) return `The budget ${limit} ended this pass. Run "skillmine" again to go on.`;
  return `A session's last task is mined once it has been quiet for ${plural(config.settle_minutes, 'minute')}.`;
}

function modelHint(workspace: Workspace): string {
  if (workspace.config.mining_backend === 'rules' || offeredRoutes(workspace).length > 0) return '';
  return 'The rules find only what is sure. A model finds far more: see docs/models.md.';
}

export async function dryRun({ full, remine, json }: PassFlags): Promise<void> {
  const workspace = openWorkspace();
  const signal = abortOnSignals();
  const preview = await previewPass(workspace, { full, remine, signal, onProgress: showProgress });
  showProgress('');
  if (signal.aborted) return;
  if (json) return printJson(preview);
  const { prompts, backlog } = preview;
  if (preview.files === 0 && backlog === 0) return print(nothingFound(preview.roots));

  for (const [index, { destination, text, moments, tokens }] of prompts.entries()) {
    const size = `${text.length} characters, about ${tokens} tokens, ${plural(moments, 'moment')}`;
    const route = destination ? `for ${destination}` : 'not to be sent, since no model is in use';
    print(`===== Prompt ${index + 1} of ${prompts.length}: ${size}; ${route} =====\n${text}\n`);
  }
  const sent = prompts.filter((prompt) => prompt.destination).length;
  print(
    `A pass would send ${plural(sent, 'prompt')}. The backlog holds ${plural(backlog, 'moment')}. Nothing was sent or saved.`,
    sent < prompts.length &&
      'No model is in use, so the local rules would mine these. docs/models.md says how to set one up.',
    sent > 0 && 'The themes that the model finds go back to it with their counts, for it to write their lessons.',
    sent > 0 &&
      workspace.config.model_judge &&
      'If lessons are found, they go back to the same place for a second opinion, within the same budget.',
    prompts.length > 0 && 'Next: "skillmine" mines them.',
  );
}

export async function selfTest({ json }: PassFlags): Promise<void> {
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

  const reasons = new Set(candidates.flatMap((candidate) => lackOfSupport(fromRecord(candidate)) ?? []));
  const shortfall =
    candidates.length === 0
      ? 'found no lesson. The sample holds several, so try a stronger model.'
      : `nothing reached the queue: ${[...reasons].join('; ') || 'the scores were too low'}. Try a stronger model.`;
  print(
    `Read ${plural(summary.files, 'sample transcript')}, and mined ${plural(summary.mined, 'moment')} with ${backend}: ${describeSpend(summary)}.`,
    candidates.map(
      ({ status, score, category, title }) =>
        `  ${status.padEnd(8)}${score?.composite.toFixed(2) ?? ''}  ${category}: ${title}`,
    ),
    passed && summary.pending === 0 && `The backend answered, but ${shortfall}`,
    passed ? 'Self-test passed. Nothing was kept but a note of what it spent.' : 'Self-test failed.',
    `Next: ${passed ? '"skillmine repeats" reads your own history' : '"skillmine doctor" checks the set-up'}.`,
  );
}
