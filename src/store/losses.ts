// Once a transcript is gone, the index holds the only copy of its text. A count that is kept outside the index shows
// whether a rebuild has lost any.

import { join } from 'node:path';
import { type SessionCount, validateSessionCount } from '../../state/generated/count.js';
import { readJson } from '../core/system/files.js';
import type { Paths } from '../core/workspace.js';
import { plural } from '../text/cut.js';
import { replaceDurably } from './files.js';
import { getMeta, setMeta } from './meta.js';
import type { Store } from './store.js';

/** Call it when all transcripts have been read. */
export function recountSessions(store: Store): void {
  const before = readCount(store.paths);
  const isSameIndex = getMeta(store, 'sessions_counted') === true;
  const count = (where: string, ...values: string[]): number =>
    store.value(`SELECT count(*) FROM (SELECT DISTINCT agent, session FROM tasks ${where})`, ...values) as number;
  const sessions = count('');
  if (isSameIndex && sessions === before?.sessions) return;
  store.write(() => {
    const missing = before && !isSameIndex ? before.sessions - count("WHERE coalesce(time, '') <= ?", before.until) : 0;
    const until = store.value<string>('SELECT max(time) FROM tasks') ?? '';
    writeCount(store.paths, { v: 1, sessions, until, lost: (before?.lost ?? 0) + Math.max(0, missing) });
    setMeta(store, 'sessions_counted', true);
  });
}

/** The index is new, and the transcripts have not been read into it again. */
export function awaitsRereading(store: Store): boolean {
  return !getMeta(store, 'sessions_counted') && (store.rebuiltFrom !== null || readCount(store.paths) !== null);
}

export function describeLoss(paths: Paths): string | null {
  const lost = readCount(paths)?.lost;
  if (!lost) return null;
  return `The index was rebuilt, and has lost the text of ${plural(lost, 'session')} whose transcripts can no longer be read. Lessons and decisions are intact. If you have a backup of those transcripts, put them back.`;
}

export function markLossSeen(paths: Paths): void {
  const count = readCount(paths);
  if (count?.lost) writeCount(paths, { ...count, lost: 0 });
}

function readCount(paths: Paths): SessionCount | null {
  const count = readJson(join(paths.state, 'session-count.json'));
  return validateSessionCount(count) ? count : null;
}

function writeCount(paths: Paths, count: SessionCount): void {
  replaceDurably(join(paths.state, 'session-count.json'), `${JSON.stringify(count)}\n`);
}
