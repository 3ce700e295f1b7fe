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
import { type Debts, noDebts } from '../core/check.js';
import { codeOf } from '../core/errors.js';
import { asObject, parseJson } from '../core/json.js';
import type { Paths } from '../core/workspace.js';
import { quickHash } from '../text/hash.js';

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
    const session = (known && readSession(path, blank)) || blank;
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
 * Lets `work` change a session's debts. Agents run tool calls side by side, and no edit or pass may be lost to a
 * lock, so the file is a log of changes: a sign, the list's letter and an entry, or `=` and the count of refused stops.
 */
export function withDebts<T>(paths: Paths, agent: string, id: string, work: (debts: Debts) => T): T {
  const path = `${sessionPath(paths, agent, id)}.debts`;
  const known = id !== '' && existsSync(path);
  const debts = noDebts();
  for (const line of known ? readFileSync(path, 'latin1').split('\n') : []) {
    const list = line[1] === 't' ? debts.turn : debts.session;
    if (line[0] === '=') debts.sentBack = Number(line.slice(1));
    else if (line[0] === '+') list.add(line.slice(2));
    else list.delete(line.slice(2));
  }
  const before = { session: new Set(debts.session), turn: new Set(debts.turn), sentBack: debts.sentBack };
  const result = work(debts);
  const lines = (['session', 'turn'] as const).flatMap((list) => [
    ...[...debts[list]].filter((key) => !before[list].has(key)).map((key) => `+${list[0]}${key}\n`),
    ...[...before[list]].filter((key) => !debts[list].has(key)).map((key) => `-${list[0]}${key}\n`),
  ]);
  if (debts.sentBack !== before.sentBack) lines.push(`=${debts.sentBack}\n`);
  if (lines.length === 0 || !id) return result;
  if (!known) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, lines.join(''), { mode: 0o600 });
  if (!known) dropOldest(dirname(path));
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
  if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    closeSync(openSync(path, 'wx', 0o600));
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    return Math.abs(Date.now() - statSync(path).mtimeMs) > STALE_LOCK_MS;
  }
}

function readSession(path: string, blank: HookSession): HookSession | null {
  const stored = asObject(parseJson(readFileSync(path, 'utf8')));
  const isWhole =
    stored.v === 1 && Object.entries(blank).every(([key, value]) => stored[key]?.constructor === value.constructor);
  return isWhole ? { ...blank, ...stored } : null;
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
