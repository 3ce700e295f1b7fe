// The calls that decide. Whatever puts text in force must name the preview that the person saw.

import type { PageRequest } from '../../state/generated/request.js';
import { defaultTargets, listInstallAgents } from '../inventory/places.js';
import { UsageError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { checkEdits, editCandidate, editedLesson } from '../review/edits.js';
import { installCandidate, previewInstall, previewLesson } from '../review/install.js';
import type { InstallPreview } from '../review/install-types.js';
import { editLesson, moveLesson, resolveLesson } from '../review/lessons.js';
import { resolveCandidate } from '../review/queue.js';
import { rejectCandidate } from '../review/reject.js';
import { undoDecision } from '../review/undo.js';
import { ConflictError } from '../store/changes.js';
import { standingDecisions } from '../store/decisions.js';
import type { Store } from '../store/store.js';

export interface Done {
  id: string;
  /** What `undo` takes. Null if there was nothing to change. */
  decision: string | null;
}

export function previewCandidate(store: Store, workspace: Workspace, request: PageRequest): InstallPreview {
  checkAgents(workspace, request);
  return previewInstall(store, workspace, request.id ?? '', request);
}

export function install(store: Store, workspace: Workspace, request: PageRequest): Done {
  checkAgents(workspace, request);
  if (!request.previewed) throw new UsageError('An install needs the digest of its preview.');
  const { id } = resolveCandidate(store, request.id ?? '');
  return record(store, id, () => installCandidate(store, workspace, id, request));
}

export function reject(store: Store, workspace: Workspace, request: PageRequest): Done {
  const { id } = resolveCandidate(store, request.id ?? '');
  return record(store, id, () => rejectCandidate(store, workspace, id, request));
}

export function saveCandidate(store: Store, workspace: Workspace, { id = '', edits = {} }: PageRequest): Done {
  return { id: editCandidate(store, workspace, id, edits).id, decision: null };
}

/** The lesson as it would be in force: with these edits, and restored if it is archived. */
export function previewRevision(
  store: Store,
  workspace: Workspace,
  { id = '', edits = {} }: PageRequest,
): InstallPreview {
  const lesson = editedLesson(resolveLesson(store, id), checkEdits(edits));
  return previewLesson(store, workspace, { ...lesson, status: 'active' });
}

export function saveLesson(store: Store, workspace: Workspace, request: PageRequest): Done {
  const { id } = resolveLesson(store, request.id ?? '');
  return record(store, id, () => {
    checkSeen(store, workspace, request);
    editLesson(store, workspace, id, request.edits ?? {}, request);
  });
}

export function move(action: Parameters<typeof moveLesson>[3]): typeof saveLesson {
  return (store, workspace, request) => {
    const { id } = resolveLesson(store, request.id ?? '');
    return record(store, id, () => {
      if (action === 'restore') checkSeen(store, workspace, { ...request, edits: {} });
      moveLesson(store, workspace, id, action, request);
    });
  };
}

export function pin(pinned: boolean): typeof saveLesson {
  return (store, workspace, request) => {
    const { id } = resolveLesson(store, request.id ?? '');
    return record(store, id, () => editLesson(store, workspace, id, { pinned }));
  };
}

/** Takes back this very decision, and never one that was made elsewhere since. */
export function undo(store: Store, workspace: Workspace, { id = '', decision }: PageRequest): Done {
  return store.write(() => {
    if (!decision || latestDecision(store, id) !== decision)
      throw new ConflictError('That was undone already, or something else has been decided on it since.');
    return { id: undoDecision(store, workspace, id).id, decision: null };
  });
}

function record(store: Store, id: string, work: () => unknown): Done {
  return store.write(() => {
    const before = latestDecision(store, id);
    work();
    const after = latestDecision(store, id);
    return { id, decision: after === before ? null : after };
  });
}

function latestDecision(store: Store, id: string): string | null {
  return standingDecisions(store, { id, limit: 1 })[0]?.decision ?? null;
}

function checkSeen(store: Store, workspace: Workspace, request: PageRequest): void {
  if (request.previewed !== previewRevision(store, workspace, request).digest)
    throw new ConflictError('The lesson has changed since it was shown. Look at it again.');
}

/** The review module takes any folder as a target. A page may name only the folders that the config does. */
function checkAgents(workspace: Workspace, { agents = [] }: PageRequest): void {
  const known = [
    ...listInstallAgents(workspace).map(({ name }) => name),
    ...defaultTargets(workspace, { form: 'skill', scope: 'global' }),
  ];
  const stray = agents.find((agent) => !known.includes(agent));
  if (stray !== undefined) throw new UsageError(`"${stray}" is neither an agent nor a folder in install_targets.`);
}
