// Every call that the page can make, whether it comes over HTTP or from an editor's panel.

import { validatePageRequest } from '../../state/generated/request.js';
import { codeOf, messageOf, SkillmineError, UsageError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { type Finding, RiskError } from '../lessons/review/risks.js';
import { withStore } from '../store/open.js';
import { dismissLoss, readDashboard, readHealth } from './dashboard.js';
import * as deciding from './deciding.js';
import { readTexts } from './history.js';
import * as reading from './reading.js';
import * as repeats from './repeats.js';

const METHODS = {
  overview: reading.readOverview,
  repeats: repeats.listRepeatRows,
  repeat: repeats.readRepeat,
  candidates: reading.listCandidateRows,
  candidate: reading.readCandidate,
  lessons: reading.listLessonRows,
  lesson: reading.readLesson,
  revisions: readTexts,
  health: readHealth,
  dismissLoss,
  dashboard: readDashboard,
  previewCandidate: deciding.previewCandidate,
  previewLesson: deciding.previewLesson,
  install: deciding.install,
  reject: deciding.reject,
  saveCandidate: deciding.saveCandidate,
  saveLesson: deciding.revise('edit'),
  archive: deciding.revise('archive', {}),
  restore: deciding.revise('restore'),
  delete: deciding.revise('delete', {}),
  mend: deciding.revise('mend'),
  pin: deciding.revise('edit', { pinned: true }),
  unpin: deciding.revise('edit', { pinned: false }),
  readSessions: repeats.readSessions,
  keepRepeat: repeats.keep,
  dismissRepeat: repeats.dismiss,
  restoreRepeat: repeats.restore,
  renameRepeat: repeats.rename,
  joinRepeats: repeats.join,
  moveTurn: repeats.move,
  undo: deciding.undo,
} satisfies Record<string, deciding.Handler<unknown>>;

export type Results = { [Name in keyof typeof METHODS]: Awaited<ReturnType<(typeof METHODS)[Name]>> } & {
  version: string;
};

export interface Failure {
  error: 'usage' | 'unknown' | 'conflict' | 'risky' | 'failed' | 'unreachable' | 'refused' | 'cancelled';
  message: string;
  findings?: Finding[];
}

export type Answer = { result: unknown } | Failure;

/** The config is read, and the store opened, for this call alone. A failure is a value. */
export async function answerCall(openWorkspace: () => Workspace, method: string, request: unknown): Promise<Answer> {
  try {
    if (method === 'version') return { result: reading.readVersion(openWorkspace()) };
    if (!Object.hasOwn(METHODS, method)) return { error: 'unknown', message: `There is no call "${method}".` };
    if (!validatePageRequest(request)) {
      const [fault] = validatePageRequest.errors ?? [];
      throw new UsageError(`The request is not valid: ${fault?.instancePath.slice(1) || 'it'} ${fault?.message}.`);
    }
    const handler: deciding.Handler<unknown> = METHODS[method as keyof typeof METHODS];
    const workspace = openWorkspace();
    const asked = { id: '', query: '', list: 'repeats' as const, ...request };
    return { result: await withStore(workspace, (store) => handler(store, workspace, asked)) };
  } catch (error) {
    return failureOf(error);
  }
}

function failureOf(error: unknown): Failure {
  const message = deciding.forThePage(messageOf(error));
  if (error instanceof RiskError) return { error: 'risky', message, findings: error.findings };
  if (error instanceof UsageError) return { error: 'usage', message };
  if (error instanceof SkillmineError) return { error: 'conflict', message };
  return { error: 'failed', message: codeOf(error) ? message : `skillmine failed unexpectedly: ${message}` };
}
