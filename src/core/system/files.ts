// Reads small files. What cannot be read counts as absent, except where a function says that it throws.

import { existsSync, lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { ifReadable } from '../errors.js';
import { asObject, type Json, parseJson } from '../json.js';

const MAX_FILE_BYTES = 8 * 1024 * 1024;

export function statOf(path: string): Stats | undefined {
  return ifReadable(() => statSync(path, { throwIfNoEntry: false }));
}

/** Null if the file is missing or huge, or is a pipe or the like, on which a read could hang. */
export function readBytes(path: string): Buffer | null {
  const stats = statOf(path);
  return (stats?.isFile() && stats.size <= MAX_FILE_BYTES && ifReadable(() => readFileSync(path))) || null;
}

/** Without a byte-order mark. */
export function readText(path: string): string {
  return new TextDecoder().decode(readBytes(path) ?? undefined);
}

export function readObject(path: string): Json {
  return asObject(parseJson(readText(path)));
}

export function listFolder(folder: string): string[] {
  return ifReadable(() => readdirSync(folder)) ?? [];
}

/** Undefined if there is no such file, or it is not JSON. Throws if it cannot be read. */
export function readJson(path: string): unknown {
  return existsSync(path) ? parseJson(readFileSync(path, 'utf8').trim()) : undefined;
}

/** A value for each line that is not blank: undefined where it is not JSON. Throws as `readJson` does. */
export function readJsonLines(path: string): unknown[] {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .map(parseJson);
}

/** Changes whenever the file does. Take it before reading the file. Throws if the file may not be looked at. */
export function stampOfPath(path: string): string {
  // A link whose target is gone differs from no file.
  const stats = statSync(path, { throwIfNoEntry: false }) ?? lstatSync(path, { throwIfNoEntry: false });
  return `${stats?.ino}:${stats?.size}:${stats?.ctimeMs}`;
}
