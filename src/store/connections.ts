import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Connection, validateConnection } from '../../state/generated/connection.js';
import { SkillmineError } from '../core/errors.js';
import { asObject } from '../core/json.js';
import { readJson } from '../core/system/files.js';
import type { Paths } from '../core/workspace.js';
import { NewerFormatError } from './database.js';
import { replaceDurably } from './files.js';
import { acquireLock } from './lock.js';

const LOCK_TIMEOUT_MS = 20_000;

/** Runs `work` while no other process changes a connection. */
export function withConnections<T>(paths: Paths, work: () => T): T {
  const release = acquireLock(paths, 'connect', LOCK_TIMEOUT_MS);
  if (!release) throw new SkillmineError('Another skillmine is connecting an agent. Try again when it is done.');
  try {
    return work();
  } finally {
    release();
  }
}

/** A lost or damaged record reads as empty, since hooks and this version's files can be recognised without it. */
export function readConnection(paths: Paths, agent: string): Connection {
  const path = pathOf(paths, agent);
  const stored = readJson(path);
  if (Number(asObject(stored).v) > 1) throw new NewerFormatError(path);
  return validateConnection(stored) ? stored : { v: 1, files: [], folders: [], settings: [] };
}

export function saveConnection(paths: Paths, agent: string, connection: Connection): void {
  replaceDurably(pathOf(paths, agent), `${JSON.stringify(connection)}\n`);
}

export function dropConnection(paths: Paths, agent: string): void {
  rmSync(pathOf(paths, agent), { force: true });
}

function pathOf(paths: Paths, agent: string): string {
  return join(paths.state, 'connections', `${agent}.json`);
}
