// The little that hooks write. They take no part in the store's write lock, which they cannot wait for.

import {
  appendFileSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Injection } from '../../state/generated/injection.js';
import type { HookSession } from '../../state/generated/session.js';
import type { CheckNote } from '../core/check.js';
import { quickHash } from '../core/digest.js';
import { codeOf } from '../core/errors.js';
import { asObject } from '../core/json.js';
import { readJson, readJsonLines } from '../core/system/files.js';
import type { Paths } from '../core/workspace.js';

const MAX_SESSIONS = 500;
const SESSIONS_DROPPED = 50;
const MAX_REMEMBERED = 2000;
const STALE_LOCK_MS = 5000;

/**
 * Lets `work` change what is remembered of a session. It does not run while another hook is at that session: with
 * both the plugin and `connect` in place, an agent starts two at once, and one answer is enough.
 */
export function withSession<T>(
  paths: Paths,
  agent: string,
  id: string,
  work: (session: HookSession) => T,
): T | undefined {
  const blank: HookSession = { v: 1, given: [], skills: [], streak: 0, guards: [], breaches: [] };
  if (!id) return work(blank);
  const path = sessionPath(paths, agent, id);
  const lock = `${path}.lock`;
  if (!takeLock(lock)) return undefined;
  try {
    const known = existsSync(path);
    const session = readSession(path, blank);
    const before = JSON.stringify(session);
    const result = work(session);
    for (const list of [session.given, session.skills, session.guards]) list.splice(0, list.length - MAX_REMEMBERED);
    const after = JSON.stringify(session);
    if (after === before) return result;
    writeFileSync(path, after, { mode: 0o600 });
    if (!known) dropOldest(dirname(path));
    return result;
  } finally {
    unlinkSync(lock);
  }
}

export function hasSession(paths: Paths, agent: string, id: string): boolean {
  return existsSync(sessionPath(paths, agent, id));
}

/**
 * Lets `work` add to what the checks have noted of a session. Agents run tool calls side by side, and no edit or pass
 * may be lost to a lock, so the file is only appended to.
 */
export function withCheckNotes<T>(paths: Paths, agent: string, id: string, work: (notes: CheckNote[]) => T): T {
  const path = `${sessionPath(paths, agent, id)}.checks`;
  const isKnown = id !== '' && existsSync(path);
  const notes = (isKnown ? readJsonLines(path) : []).filter((line) => asObject(line).v === 1) as CheckNote[];
  const count = notes.length;
  const result = work(notes);
  if (notes.length === count || !id) return result;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const added = notes.slice(count).map((note) => `${JSON.stringify({ v: 1, ...note })}\n`);
  appendFileSync(path, added.join(''), { mode: 0o600 });
  if (!isKnown) dropOldest(dirname(path));
  return result;
}

/** One write in append mode, so the lines of hooks that run at once do not mix. */
export function logInjection(paths: Paths, injection: Injection): void {
  appendFileSync(join(paths.state, 'injections.jsonl'), `${JSON.stringify(injection)}\n`, { mode: 0o600 });
}

/** From the queue's own file, which needs no index. */
export function countPending(paths: Paths): number {
  const path = join(paths.state, 'pending.jsonl');
  return existsSync(path) ? (readFileSync(path, 'latin1').match(/\}\r?$/gm)?.length ?? 0) : 0;
}

function sessionPath(paths: Paths, agent: string, id: string): string {
  return join(paths.state, 'sessions', `${quickHash(`${agent}\0${id}`)}.json`);
}

function takeLock(path: string): boolean {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    closeSync(openSync(path, 'wx', 0o600));
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    return Math.abs(Date.now() - statSync(path).mtimeMs) > STALE_LOCK_MS;
  }
}

function readSession(path: string, blank: HookSession): HookSession {
  const stored = asObject(readJson(path));
  const isWhole =
    stored.v === 1 && Object.entries(blank).every(([key, value]) => stored[key]?.constructor === value.constructor);
  return isWhole ? { ...blank, ...stored } : blank;
}

function dropOldest(folder: string): void {
  const names = readdirSync(folder);
  if (names.length <= MAX_SESSIONS) return;
  const files = names.map((name) => {
    const path = join(folder, name);
    return { path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 };
  });
  files.sort((a, b) => b.time - a.time);
  for (const { path } of files.slice(MAX_SESSIONS - SESSIONS_DROPPED)) rmSync(path, { force: true });
}

export function nudgePath(paths: Paths): string {
  return join(paths.state, 'nudge');
}

/** Asks a running loop to read soon. It reaches the loop where file events do not, and never causes a model call. */
export function nudgeReader(paths: Paths): void {
  if (existsSync(paths.state)) writeFileSync(nudgePath(paths), '\n', { mode: 0o600 });
}
