import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import { whenFree } from '../../core/system/busy.js';
import { readText } from '../../core/system/files.js';
import type { Paths, Workspace } from '../../core/workspace.js';
import { excerpt } from '../../text/cut.js';

const MAX_LOG_BYTES = 1 << 20;
const MAX_LINE_CHARS = 2000;

export type Log = (message: string) => void;

/** One plain line for each message, to `echo` and to a file. The file and one older one are all that is kept. */
export function createLog({ paths, host }: Pick<Workspace, 'paths' | 'host'>, echo: (line: string) => void): Log {
  const path = logPath(paths);
  let failing = false;
  return (message) => {
    const line = `${new Date(host.now()).toISOString()} ${excerpt(message, MAX_LINE_CHARS)}`;
    echo(line);
    try {
      mkdirSync(paths.logs, { recursive: true, mode: 0o700 });
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= MAX_LOG_BYTES)
        whenFree(() => renameSync(path, `${path}.1`));
      appendFileSync(path, `${line}\n`, { mode: 0o600 });
      failing = false;
    } catch (error) {
      if (!failing) echo(`Cannot write ${path}: ${messageOf(error)}`);
      failing = true;
    }
  };
}

export function wasLoggedLast(paths: Paths, message: string): boolean {
  return readText(logPath(paths)).endsWith(` ${excerpt(message, MAX_LINE_CHARS)}\n`);
}

export function logPath(paths: Paths): string {
  return join(paths.logs, 'skillmine.log');
}
