// The calls that decide. Whatever puts text in force must name the preview that the person saw.

import { isDeepStrictEqual } from 'node:util';
import type { Lesson } from '../../state/generated/lesson.js';
import type { PageRequest } from '../../state/generated/request.js';
import { defaultTargets, listInstallAgents } from '../agents/instructions/places.js';
import { UsageError } from '../core/errors.js';
import { asList, asObject } from '../core/json.js';
import type { Workspace } from '../core/workspace.js';
import { checkEdits, editCandidate, editedLesson } from '../lessons/review/edits.js';
import { installCandidate, previewInstall, previewLesson } from '../lessons/review/install.js';
import type { InstallPreview } from '../lessons/review/install-types.js';
import { editLesson, moveLesson, placedLesson, resolveLesson, reviseLesson } from '../lessons/review/lessons.js';
import { mendLesson, withHandEdit } from '../lessons/review/mend.js';
import { resolveCandidate } from '../lessons/review/queue.js';
import { rejectCandidate } from '../lessons/review/reject.js';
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

export function install(store: Store, workspace: Workspace, request: PageRequest): Promise<Done> {
  checkAgents(workspace, request);
  if (!request.previewed) throw new UsageError('An install needs the digest of its preview.');
  const { id } = resolveCandidate(store, request.id ?? '');
  const done = record(store, id, () => installCandidate(store, workspace, id, request));
  return refillAfter(store, workspace, done);
}

export function reject(store: Store, workspace: Workspace, request: PageRequest): Promise<Done> {
  const { id } = resolveCandidate(store, request.id ?? '');
  const done = record(store, id, () => rejectCandidate(store, workspace, id, request));
  return refillAfter(store, workspace, done);
}

export function saveCandidate(store: Store, workspace: Workspace, request: PageRequest): Done {
  const { id } = resolveCandidate(store, request.id ?? '');
  return record(store, id, () => {
    checkBase(resolveCandidate(store, id), request);
    editCandidate(store, workspace, id, request.edits ?? {});
  });
}

/** The lesson as it would be after this request: edited, moved, taken from its hand-edited copy, or restored. */
export function previewRevision(store: Store, workspace: Workspace, request: PageRequest): InstallPreview {
  const stored = resolveLesson(store, request.id ?? '');
  const lesson = revised(workspace, request.keep ? withHandEdit(stored) : stored, request);
  return reworded(previewLesson(store, workspace, { ...lesson, status: 'active' }));
}

export function saveLesson(store: Store, workspace: Workspace, request: PageRequest): Done {
  const { id } = resolveLesson(store, request.id ?? '');
  return record(store, id, () => {
    checkBase(resolveLesson(store, id), request);
    checkSeen(store, workspace, request);
    reviseLesson(store, workspace, id, 'edit', (lesson) => revised(workspace, lesson, request), request);
  });
}

export function move(action: Parameters<typeof moveLesson>[3]): typeof saveLesson {
  return (store, workspace, request) => {
    const { id } = resolveLesson(store, request.id ?? '');
    return record(store, id, () => {
      if (action === 'restore') checkSeen(store, workspace, { id, previewed: request.previewed });
      moveLesson(store, workspace, id, action, request);
    });
  };
}

export function mend(store: Store, workspace: Workspace, request: PageRequest): Done {
  const { id } = resolveLesson(store, request.id ?? '');
  return record(store, id, () => {
    checkSeen(store, workspace, { id, keep: request.keep, previewed: request.previewed });
    mendLesson(store, workspace, id, request);
  });
}

export function pin(pinned: boolean): typeof saveLesson {
  return (store, workspace, request) => {
    const { id } = resolveLesson(store, request.id ?? '');
    return record(store, id, () => editLesson(store, workspace, id, { pinned }));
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

function revised(workspace: Workspace, lesson: Lesson, request: PageRequest): Lesson {
  checkAgents(workspace, request, lesson.agents);
  const edited = editedLesson(lesson, checkEdits(request.edits ?? {}));
  return request.form || request.scope || request.agents ? placedLesson(workspace, edited, request) : edited;
}

function reworded(preview: InstallPreview): InstallPreview {
  return { ...preview, problem: preview.problem && forThePage(preview.problem) };
}

function checkSeen(store: Store, workspace: Workspace, request: PageRequest): void {
  if (request.previewed !== previewRevision(store, workspace, request).digest)
    throw new ConflictError('The lesson has changed since it was shown. Look at it again.');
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
