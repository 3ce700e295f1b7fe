// The calls that decide. Whatever puts text in force must name the preview that the person saw.

import { isDeepStrictEqual } from 'node:util';
import type { Edits } from '../../state/generated/edits.js';
import type { PageRequest } from '../../state/generated/request.js';
import { defaultTargets, listInstallAgents } from '../agents/instructions/places.js';
import { UsageError } from '../core/errors.js';
import { asList, asObject } from '../core/json.js';
import type { Workspace } from '../core/workspace.js';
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

/** A flag, or a command whose work the page does itself. */
const FOR_THE_TERMINAL = /(?:^|\s)--[a-z]|"skillmine (?:review|lessons)\b/;

/** A request with its defaults filled in. */
export type Asked = PageRequest & Required<Pick<PageRequest, 'id' | 'list' | 'query'>>;
export type Handler<T> = (store: Store, workspace: Workspace, request: Asked) => T;

export interface Done {
  id: string;
  /** The decision's id, to pass to `undo`. Null if nothing changed. */
  decision: string | null;
  /** What else the person should know of it. */
  notices?: string[];
}

export function previewCandidate(store: Store, workspace: Workspace, request: Asked): InstallPreview {
  checkAgents(workspace, request);
  return reworded(previewInstall(store, workspace, request.id, request));
}

/** The lesson as it would be after this request: edited, moved, taken from its hand-edited copy, or restored. */
export function previewLesson(store: Store, workspace: Workspace, request: Asked): InstallPreview {
  const { id, agents } = resolveLesson(store, request.id);
  checkAgents(workspace, request, agents);
  return reworded(previewRevision(store, workspace, id, { ...request, action: 'edit' }));
}

export const install = recording((store, workspace, request) => {
  checkAgents(workspace, request);
  if (!request.previewed) throw new UsageError('An install needs the digest of its preview.');
  return installCandidate(store, workspace, request.id, request);
});

export const reject = recording((store, workspace, request) => rejectCandidate(store, workspace, request.id, request));

export const saveCandidate = recording((store, workspace, request) => {
  const candidate = resolveCandidate(store, request.id);
  if (candidate.status === 'installed')
    throw new ConflictError(
      'This was installed meanwhile, so nothing was saved. Your edit is kept: open the lesson, and save it there.',
    );
  checkBase(candidate, request);
  return editCandidate(store, workspace, candidate.id, request.edits ?? {});
});

/** `edits` makes it a fixed change that puts no text in force, such as a pin. */
export function revise(action: LessonChange['action'], edits?: Edits): Handler<Promise<Done>> {
  return recording((store, workspace, request) => {
    if (edits) return reviseLesson(store, workspace, request.id, { action, edits, comment: request.comment });
    const lesson = resolveLesson(store, request.id);
    checkAgents(workspace, request, lesson.agents);
    checkBase(lesson, request);
    return reviseLesson(store, workspace, lesson.id, { previewed: '', ...request, action });
  });
}

/** Takes back this very decision, and never another. False if it no longer stands. */
export function undo(store: Store, workspace: Workspace, { decision = '' }: Asked): boolean {
  return store.write(() => {
    const standing = getStandingDecision(store, decision);
    if (standing) takeBack(store, workspace, standing);
    return standing !== undefined;
  });
}

/** Makes a call that says which decision `work` made, and fills any place that it freed in the queue. */
export function recording(work: Handler<unknown>): Handler<Promise<Done>> {
  return async (store, workspace, request) => {
    const { result, decision } = withDecision(store, () => work(store, workspace, request));
    if (!decision) return { id: request.id, decision: null };
    const notices = asList(asObject(result).notices).map(String);
    return refillAfter(store, workspace, { id: decision.id, decision: decision.decision, notices });
  };
}

function reworded(preview: InstallPreview): InstallPreview {
  return { ...preview, problem: preview.problem && forThePage(preview.problem) };
}

function checkBase(current: object, { base }: Asked): void {
  const stored = asObject(current);
  if (Object.entries(asObject(base)).some(([field, value]) => !isDeepStrictEqual(stored[field] ?? null, value)))
    throw new ConflictError('This was changed elsewhere just now. Your edit is kept: look, and save again.');
}

/** The review module takes any folder as a target. A page may name only the folders that the config does. */
function checkAgents(workspace: Workspace, { agents = [] }: Asked, present: string[] = []): void {
  const known = [
    ...present,
    ...listInstallAgents(workspace).map(({ name }) => name),
    ...defaultTargets(workspace, { form: 'skill', scope: 'global' }),
  ];
  const stray = agents.find((agent) => !known.includes(agent));
  if (stray !== undefined) throw new UsageError(`"${stray}" is neither an agent nor a folder that you install into.`);
}

/** A message without the sentences that only help on a command line. The first is the cause, and always stays. */
export function forThePage(message: string): string {
  return message
    .split(/(?<=\.) (?=[A-Z"])/)
    .filter((sentence, index) => index === 0 || !FOR_THE_TERMINAL.test(sentence))
    .join(' ');
}
