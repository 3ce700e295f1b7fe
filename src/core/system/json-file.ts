import { existsSync, readFileSync } from 'node:fs';
import { parseJson } from '../json.js';

/** Undefined if there is no such file, or it is not JSON. */
export function readJson(path: string): unknown {
  return existsSync(path) ? parseJson(readFileSync(path, 'utf8').trim()) : undefined;
}

/** A value for each line of a small file that is not blank: undefined where the line is not JSON. */
export function readJsonLines(path: string): unknown[] {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .map(parseJson);
}
