// A plan as a person sees it before they approve it.

import type { Proposal } from '../../../state/generated/candidate.js';
import type { Lesson, Target } from '../../../state/generated/lesson.js';
import { type CheckTrial, trialsOf } from '../../agents/checks/backtest.js';
import type { Output } from '../../agents/forms/form.js';
import { ownSkillFile } from '../../agents/forms/skill.js';
import { FORMS } from '../../agents/forms/table.js';
import type { Candidate } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import type { Workspace } from '../../core/workspace.js';
import { getLesson } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { diffOf, layOut } from '../../text/diff.js';
import { attempt, newRisks, outcomeOf, type Plan } from './plan.js';
import { describeProposal } from './proposal-diff.js';
import { type Finding, labelsOf } from './risks.js';
import { suggestInstall } from './suggest.js';

export type Head = Pick<Lesson, 'id' | 'name' | 'form' | 'scope'>;

export interface InstallPreview extends Head {
  agents: string[];
  /** The SKILL.md, the rule's entry, the memory or a proposal's diff. Findings with no `file` are in this text. */
  text: string;
  /** How the installed version of the lesson would change, as the lines of a unified diff. */
  diff: string;
  outputs: Output[];
  /** The installed files and entries that would be removed. */
  removed: Pick<Target, 'kind' | 'path'>[];
  /** What else the user should know, in sentences. */
  notices: string[];
  /** Each of its checks in plain words, with what it would have stopped in the user's history. */
  checks: CheckTrial[];
  findings: Finding[];
  risk: string[];
  /** Why it would fail, if it would. */
  problem: string | null;
  digest: string;
}

export function previewOf(store: Store, workspace: Workspace, plan: Plan): InstallPreview {
  const [lesson] = plan.lessons ?? [];
  const installed = plan.action === 'install' && lesson && getLesson(store, lesson.id);
  return {
    ...shownOf(store, workspace, plan),
    diff: installed && installed.status === 'active' ? diffOf(textOf(installed), textOf(lesson)) : '',
    checks: lesson ? trialsOf(store, workspace, lesson) : [],
  };
}

/** The name, form and scope of what a plan changes. */
export function headingOf({ subject, lessons = [], candidates = [] }: Plan): Head {
  const [lesson, candidate] = [lessons[0], candidates[0] as Candidate];
  const { form, scope } = lesson ?? suggestInstall(candidate);
  const name = lesson?.name ?? proposalIn(candidate)?.targets[0].name;
  return { id: subject.id, name: name ?? subject.name, form, scope };
}

/** All of a preview that its digest covers. */
export function shownOf(store: Store, workspace: Workspace, given: Plan): Omit<InstallPreview, 'diff' | 'checks'> {
  const proposal = proposalIn(given.candidates?.[0]);
  // A lesson is shown whole, as if it were installed now, although it may be archived or have only a small change.
  const inForce = given.lessons?.map((lesson): Lesson => ({ ...lesson, status: 'active' }));
  const plan = proposal ? given : { ...given, action: 'install', lessons: inForce, overwrite: false };
  const [head, lesson] = [headingOf(plan), plan.lessons?.[0] as Lesson];
  const text = proposal ? describeProposal(proposal) : FORMS[lesson.form].render(lesson);
  const findings = newRisks(store, plan).map((finding) => (proposal ? { file: head.name, ...finding } : finding));
  const outcome = attempt(() => outcomeOf(store, workspace, plan));
  const { lessons = [], changes = [], outputs = [], notices = [] } = outcome instanceof Error ? {} : outcome;
  const removed = lessons.flatMap(({ id, targets }) =>
    (getLesson(store, id)?.targets ?? [])
      .filter(({ path }) => changes.some((each) => each.path === path) && !targets.some((each) => each.path === path))
      .map(({ kind, path }) => ({ kind, path })),
  );
  const risk = labelsOf(findings);
  return {
    ...head,
    agents: lesson?.agents ?? [],
    text,
    outputs,
    removed,
    notices,
    findings,
    risk,
    problem: outcome instanceof Error ? outcome.message : null,
    digest: digest(JSON.stringify([head, proposal?.items ?? text, risk, outputs, removed, lesson?.check])),
  };
}

function textOf(lesson: Lesson): string {
  return ownSkillFile(lesson) ?? layOut(lesson);
}

function proposalIn(candidate: Candidate | undefined): Proposal | undefined {
  return candidate?.kind === 'proposal' ? candidate.proposal : undefined;
}
