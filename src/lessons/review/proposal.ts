// Previews and applies proposals.

import { join } from 'node:path';
import { type CheckTrial, trialsOf } from '../../agents/checks/backtest.js';
import type { Output } from '../../agents/forms/form.js';
import type { Candidate, Proposed } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { isSystemError, SkillmineError, UsageError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { ConflictError } from '../../store/changes.js';
import { lessonJournal } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { decide, newRisks, previewFiles, type Removal } from './decide.js';
import { applyEdits, checkEdits, withText } from './edits.js';
import type { InstallChoice, Installed, InstallOptions, InstallPreview } from './install-types.js';
import type { Finding } from './outputs.js';
import { describeProposal } from './proposal-diff.js';
import { type ProposalPlan, planProposal } from './proposal-plan.js';
import { suggestInstall } from './suggest.js';

/** Not "install", so that it teaches the miner nothing about the user's taste in lessons. */
const ACTION = 'apply';

/** Its `text` is the itemised diff, and its `outputs` are the files as they would be. It changes nothing. */
export function previewProposal(
  store: Store,
  workspace: Workspace,
  stored: Proposed,
  choice: InstallChoice = {},
): InstallPreview {
  const subject = withEdits(store, workspace, stored, choice);
  const name = subject.proposal.targets[0]?.name ?? subject.name;
  let [outputs, findings]: [Output[], Finding[]] = [[], []];
  let [removed, notices]: [Removal[], string[]] = [[], []];
  let checks: CheckTrial[] = [];
  let problem: string | null = null;
  try {
    const plan = checkedPlan(store, workspace, subject, choice);
    findings = newRisks(store, { action: ACTION, subject, ...plan }).map((finding) => ({ file: name, ...finding }));
    const files = previewFiles(store, workspace, ACTION, plan.lessons);
    outputs = [
      ...files.outputs,
      ...plan.changes.map(
        ({ root, path, content }): Output => ({ kind: 'file', agents: [], root, path, content: content ?? '' }),
      ),
    ];
    ({ removed, notices } = files);
    checks = plan.lessons.slice(0, 1).flatMap((lesson) => trialsOf(store, workspace, lesson));
  } catch (error) {
    if (!(error instanceof SkillmineError) && !isSystemError(error)) throw error;
    problem = error.message;
  }
  const text = describeProposal(subject.proposal);
  const risk = [...new Set(findings.map((finding) => finding.label))];
  const agents = [...new Set(outputs.flatMap((output) => output.agents))];
  const seen = digest(JSON.stringify([subject.proposal.items, risk, outputs, removed]));
  return {
    id: subject.id,
    name,
    ...suggestInstall(subject),
    agents,
    text,
    outputs,
    removed,
    notices,
    checks,
    findings,
    risk,
    problem,
    digest: seen,
  };
}

/** Call it inside the `store.write` in which the proposal was read. */
export function applyProposal(
  store: Store,
  workspace: Workspace,
  stored: Proposed,
  options: InstallOptions,
): Installed {
  const edited = withEdits(store, workspace, stored, options);
  const plan = checkedPlan(store, workspace, edited, options);
  if (options.previewed && options.previewed !== previewProposal(store, workspace, edited).digest)
    throw new ConflictError('The proposal has changed since it was shown. Look at it again.');
  const subject: Candidate = { ...edited, status: 'installed' };
  const { comment, acknowledgeRisk } = options;
  const records = { ...plan, subject, candidates: [subject, ...plan.candidates] };
  const { decision, lessons, notices } = decide(store, workspace, {
    action: ACTION,
    ...records,
    comment,
    acknowledgeRisk,
  });
  return {
    ok: true,
    action: 'install',
    name: edited.proposal.targets[0]?.name ?? subject.name,
    path: decision.path ?? join(store.paths.state, lessonJournal.name),
    risk: decision.risk,
    id: subject.id,
    applied: subject.title,
    notices,
    ...suggestInstall(subject),
    paths: [...lessons.flatMap(({ targets }) => targets), ...plan.changes].map(({ path }) => path),
  };
}

function withEdits(store: Store, { host }: Workspace, stored: Proposed, { edits = {} }: InstallChoice): Proposed {
  return withText(store, stored, applyEdits(stored, checkEdits(edits)), host.now()) as Proposed;
}

function checkedPlan(store: Store, workspace: Workspace, subject: Proposed, choice: InstallChoice): ProposalPlan {
  if (subject.status === 'installed') throw new ConflictError(`The proposal ${subject.id} is applied already.`);
  const { form, scope } = suggestInstall(subject);
  if ((choice.form ?? form) !== form || (choice.scope ?? scope) !== scope)
    throw new UsageError(`This proposal is for a ${scope} ${form}. Another form or scope cannot be chosen.`);
  return planProposal(store, workspace, subject);
}
