// The calls that decide. Whatever puts text in force must name the preview that the person saw.

import { isDeepStrictEqual } from 'node:util';
import type { Edits } from '../../state/generated/edits.js';
import type { PageRequest } from '../../state/generated/request.js';
import { defaultTargets, listInstallAgents } from '../agents/instructions/places.js';
import type { Candidate } from '../core/candidate.js';
import { UsageError } from '../core/errors.js';
import { asList, asObject } from '../core/json.js';
import type { Workspace } from '../core/workspace.js';
import type { DecideOptions } from '../lessons/review/decide.js';
import { installCandidate, previewInstall } from '../lessons/review/install.js';
import { type LessonChange, previewRevision, reviseLesson } from '../lessons/review/lessons.js';
import type { InstallPreview } from '../lessons/review/preview.js';
import { rejectCandidate } from '../lessons/review/reject.js';
import { resolveCandidate, resolveLesson } from '../lessons/review/resolve.js';
import { editCandidate } from '../lessons/review/revisions.js';
import { takeBack, withDecision } from '../lessons/review/undo.js';
import { refillAfter } from '../run/pass/queue.js';
import { ConflictError } from '../store/changes.js';
import { getStandingDecision } from '../store/decisions.js';
import type { Store } from '../store/store.js';
import { forThePage } from './wording.js';

export interface Done {
  id: string;
  /** The decision's id, to pass to `undo`. Null if nothing changed. */
  decision: string | null;
  /** What else the person should know of it. */
  notices?: string[];
}

export function previewCandidate(store: Store, workspace: Workspace, request: PageRequest): InstallPreview {
  checkAgents(workspace, request);
  return reworded(previewInstall(store, workspace, request.id ?? '', request));
}

/** The lesson as it would be after this request: edited, moved, taken from its hand-edited copy, or restored. */
export function previewLesson(store: Store, workspace: Workspace, request: PageRequest): InstallPreview {
  const { id, agents } = resolveLesson(store, request.id ?? '');
  checkAgents(workspace, request, agents);
  return reworded(previewRevision(store, workspace, id, changeOf('edit', request)));
}

export const install = onCandidate((store, workspace, { id }, request) => {
  checkAgents(workspace, request);
  if (!request.previewed) throw new UsageError('An install needs the digest of its preview.');
  return installCandidate(store, workspace, id, request);
});

export const reject = onCandidate((store, workspace, { id }, request) =>
  rejectCandidate(store, workspace, id, request),
);

export const saveCandidate = onCandidate((store, workspace, candidate, request) => {
  if (candidate.status === 'installed')
    throw new ConflictError(
      'This was installed meanwhile, so nothing was saved. Your edit is kept: open the lesson, and save it there.',
    );
  checkBase(candidate, request);
  return editCandidate(store, workspace, candidate.id, request.edits ?? {});
});

/** `edits` makes it a fixed change that puts no text in force, such as a pin. */
export function revise(
  action: LessonChange['action'],
  edits?: Edits,
): (store: Store, workspace: Workspace, request: PageRequest) => Done {
  return (store, workspace, request) => {
    const { id, agents } = resolveLesson(store, request.id ?? '');
    return record(store, id, () => {
      if (edits) return reviseLesson(store, workspace, id, { action, edits, comment: request.comment });
      checkAgents(workspace, request, agents);
      checkBase(resolveLesson(store, id), request);
      return reviseLesson(store, workspace, id, changeOf(action, request));
    });
  };
}

/** Takes back this very decision, and never another. False if it no longer stands. */
export function undo(store: Store, workspace: Workspace, { decision = '' }: PageRequest): boolean {
  return store.write(() => {
    const standing = getStandingDecision(store, decision);
    if (standing) takeBack(store, workspace, standing);
    return standing !== undefined;
  });
}

export function record(store: Store, id: string, work: () => unknown): Done {
  const { result, decision } = withDecision(store, id, work);
  return { id, decision: decision?.decision ?? null, notices: asList(asObject(result).notices).map(String) };
}

function onCandidate(
  work: (store: Store, workspace: Workspace, candidate: Candidate, request: PageRequest) => unknown,
): (store: Store, workspace: Workspace, request: PageRequest) => Promise<Done> {
  return (store, workspace, request) => {
    const { id } = resolveCandidate(store, request.id ?? '');
    return refillAfter(
      store,
      workspace,
      record(store, id, () => work(store, workspace, resolveCandidate(store, id), request)),
    );
  };
}

function changeOf(action: LessonChange['action'], request: PageRequest): LessonChange & DecideOptions {
  const { edits, form, scope, agents, keep, comment, acknowledgeRisk, previewed = '' } = request;
  return { action, edits, form, scope, agents, keep, comment, acknowledgeRisk, previewed };
}

function reworded(preview: InstallPreview): InstallPreview {
  return { ...preview, problem: preview.problem && forThePage(preview.problem) };
}

function checkBase(current: object, { base }: PageRequest): void {
  const stored = asObject(current);
  if (Object.entries(asObject(base)).some(([field, value]) => !isDeepStrictEqual(stored[field] ?? null, value)))
    throw new ConflictError('This was changed elsewhere just now. Your edit is kept: look, and save again.');
}

/** The review module takes any folder as a target. A page may name only the folders that the config does. */
function checkAgents(workspace: Workspace, { agents = [] }: PageRequest, present: string[] = []): void {
  const known = [
    ...present,
    ...listInstallAgents(workspace).map(({ name }) => name),
    ...defaultTargets(workspace, { form: 'skill', scope: 'global' }),
  ];
  const stray = agents.find((agent) => !known.includes(agent));
  if (stray !== undefined) throw new UsageError(`"${stray}" is neither an agent nor a folder that you install into.`);
}
