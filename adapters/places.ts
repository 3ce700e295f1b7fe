import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../src/model/host.js';

/** The skills folder that most agents read besides their own. Claude Code does not. */
export function sharedSkills(host: Host, project: string | null): string {
  return join(project ?? host.home, '.agents', 'skills');
}

/** For an agent that reads only the first of these that exists: a new file ahead of it would hide the user's own. */
export function firstPresent(files: string[], otherwise: string): { file: string } {
  return { file: files.find((file) => existsSync(file)) ?? otherwise };
}
