import { dirname, join } from 'node:path';
import type { Disk } from '../src/core/agent.js';
import type { Host } from '../src/core/host.js';
import { findRepository } from '../src/read/project/repository.js';

/** The skills folder that most agents read besides their own. Claude Code does not. */
export function sharedSkills(host: Host, project: string | null): string {
  return join(project ?? host.home, '.agents', 'skills');
}

/** From `top`, or else the file system's root, down to the folder. */
export function foldersDownTo(folder: string | null, top?: string): string[] {
  if (folder === null) return [];
  return folder === top || dirname(folder) === folder ? [folder] : [...foldersDownTo(dirname(folder), top), folder];
}

/** From the top of its repository down to the folder. Outside a repository, the folder alone. */
export function foldersOfRepository(folder: string | null): string[] {
  return folder === null ? [] : foldersDownTo(folder, findRepository(folder)?.root ?? folder);
}

/** For an agent that reads only the first of these that exists. */
export function firstPresent(disk: Disk, files: string[]): string[] {
  return files.filter((file) => disk.read(file) !== null).slice(0, 1);
}

export function namesIn(folder: string, names: readonly string[]): string[] {
  return names.map((name) => join(folder, name));
}

/** A setting that holds one text or a list of them. */
export function textsOf(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}
