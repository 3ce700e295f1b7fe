// What a hook worked out, kept for the next one. A hook runs at every tool call, when even opening the index would
// take too long. Each copy names the state of the files that it was made from, and may be deleted at any time.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckInForce } from '../core/check.js';
import { ifReadable } from '../core/errors.js';
import { asObject, parseJson } from '../core/json.js';
import { stampOfPath } from '../core/system/stamp.js';
import type { Paths } from '../core/workspace.js';
import { PROJECTS_FILE } from '../read/project/known.js';
import { FORGETTING_FILE } from './files.js';

export const COPY_FILES = { checks: 'checks-copy.json' };

export interface Copies {
  checks: { checks: CheckInForce[] };
}

/** Null if there is none with this stamp. */
export function readCopy<Name extends keyof Copies>({ state }: Paths, name: Name, stamp: string): Copies[Name] | null {
  const path = join(state, COPY_FILES[name]);
  const copy = asObject(parseJson(ifReadable(() => readFileSync(path, 'utf8')) ?? ''));
  return copy.v === 1 && copy.stamp === stamp ? (copy as Copies[Name]) : null;
}

/** A failed write is ignored: the next hook works it out again. */
export function writeCopy<Name extends keyof Copies>(
  paths: Paths,
  name: Name,
  stamp: string,
  copy: Copies[Name],
): void {
  const path = join(paths.state, COPY_FILES[name]);
  ifReadable(() => {
    writeFileSync(`${path}.${process.pid}.new`, JSON.stringify({ ...copy, v: 1, stamp }), { mode: 0o600 });
    renameSync(`${path}.${process.pid}.new`, path);
  });
}

/** `checks` is undefined if they have to be read from the journal. */
export function copiedChecks(paths: Paths): { checks: CheckInForce[] | undefined; stamp: string } {
  const journal = join(paths.state, 'lessons.jsonl');
  const stamp = [journal, join(paths.state, PROJECTS_FILE)].map(stampOfPath).join();
  // While a `forget` is unfinished, any lesson may be one that has to go.
  if (!existsSync(journal) || existsSync(join(paths.state, FORGETTING_FILE))) return { checks: [], stamp };
  return { checks: readCopy(paths, 'checks', stamp)?.checks, stamp };
}
