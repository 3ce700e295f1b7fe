// A copy of the checks in force. A hook reads it at every tool call, when even opening the index would take too long.
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORGETTING_FILE } from '../forget/grave.js';
import type { CheckInForce } from '../model/check.js';
import { ifReadable } from '../model/errors.js';
import { asObject, parseJson } from '../model/json.js';
import type { Paths } from '../model/workspace.js';
import { PROJECTS_FILE } from '../project/known.js';

/** It may be deleted: it is written again from the journals. */
export const CHECKS_FILE = 'checks-copy.json';

/** `checks` is null if the journals have changed since the copy was made. `stamp` stands for them as they are now. */
export function readCopy({ state }: Paths): { checks: CheckInForce[] | null; stamp: string } {
  const [journal, projects] = ['lessons.jsonl', PROJECTS_FILE].map((name) =>
    statSync(join(state, name), { throwIfNoEntry: false }),
  );
  const stamp = [journal, projects].map((stats) => `${stats?.ino}:${stats?.size}:${stats?.mtimeMs}`).join();
  // While a `forget` is unfinished, any lesson may be one that has to go.
  if (!journal?.size || existsSync(join(state, FORGETTING_FILE))) return { checks: [], stamp };
  const path = join(state, CHECKS_FILE);
  const copy = asObject(existsSync(path) && parseJson(readFileSync(path, 'utf8')));
  return { checks: copy.v === 1 && copy.stamp === stamp ? (copy.checks as CheckInForce[]) : null, stamp };
}

/** A failed write is ignored: the next hook reads the journal again. */
export function writeCopy({ state }: Paths, stamp: string, checks: CheckInForce[]): void {
  const path = join(state, CHECKS_FILE);
  ifReadable(() => {
    writeFileSync(`${path}.${process.pid}.new`, JSON.stringify({ v: 1, stamp, checks }), { mode: 0o600 });
    renameSync(`${path}.${process.pid}.new`, path);
  });
}
