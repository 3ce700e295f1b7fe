// Reads small files that other programs own. What cannot be read counts as absent.

import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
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
