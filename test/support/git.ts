import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from './scratch.js';

export const git = (folder, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', '-C', folder, ...args], {
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** A repository with a first commit that no other has. */
export function createRepository(folder = join(scratchDir(), 'shop'), remote = '') {
  mkdirSync(folder, { recursive: true });
  git(folder, 'init', '-q');
  git(folder, 'commit', '-q', '--allow-empty', '-m', randomUUID());
  if (remote) git(folder, 'remote', 'add', 'origin', remote);
  return folder;
}
