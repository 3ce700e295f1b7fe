// Cursor names a project after its path, with a dash for each run of other characters than letters and digits.

import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UNKNOWN_FOLDER } from '../../src/core/adapter.js';
import { codeOf } from '../../src/core/errors.js';
import { asString } from '../../src/core/json.js';
import { readObject } from '../../src/core/system/files.js';

const MAX_FOLDERS_SEARCHED = 200;

/** The one folder that has this project's name. With none or several, a guess could slip past an exclusion. */
export function findWorkspace(project: string): string {
  const name = slugOf(basename(project));
  // The CLI notes the path when the person trusts the workspace.
  const trusted = asString(readObject(join(project, '.workspace-trusted')).workspacePath);
  const found = new Set(foldersNamed(name));
  if (trusted && slugOf(trusted) === name) found.add(trusted);
  const [only] = found;
  return only && found.size === 1 ? only : UNKNOWN_FOLDER + basename(project);
}

function slugOf(path: string): string {
  return path
    .replace(/[^a-zA-Z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase();
}

function foldersNamed(name: string): string[] {
  const start: [folder: string, rest: string] =
    process.platform === 'win32' ? [`${name[0]?.toUpperCase()}:\\`, `${name.slice(2)}-`] : ['/', `${name}-`];
  const queue = [start];
  const found: string[] = [];
  for (const [index, [folder, rest]] of queue.entries()) {
    if (index >= MAX_FOLDERS_SEARCHED) return [];
    const entries = entriesOf(folder);
    if (!entries) continue;
    if (!rest) found.push(folder);
    for (const entry of entries) {
      // A folder name with no ASCII letters or digits adds nothing to the project's name.
      const part = slugOf(entry) && `${slugOf(entry)}-`;
      if (rest.startsWith(part)) queue.push([join(folder, entry), rest.slice(part.length)]);
    }
  }
  return found;
}

/** Null for what is no folder. One that may not be listed is still a folder. */
function entriesOf(folder: string): string[] | null {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => !entry.isFile()).map((entry) => entry.name);
  } catch (error) {
    return /^E(?:ACCES|PERM)$/.test(codeOf(error)) ? [] : null;
  }
}
