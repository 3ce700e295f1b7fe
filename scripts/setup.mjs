// Makes a checkout runnable: when it is fresh, after a pull, and after a change of Node.

import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { npm } from './npm.mjs';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') === 0 || !dependenciesMatch()) {
  console.error('Installing dependencies. Where SQLite has to be compiled, this takes about two minutes.');
  // This builds too, through the "prepare" script.
  npm('ci --include=dev');
} else {
  if (!sqliteLoads()) {
    console.error(`Rebuilding SQLite for Node ${process.version}. This may take two minutes.`);
    npm('rebuild better-sqlite3');
  }
  await import('./build.mjs');
}

function dependenciesMatch() {
  if (modified('node_modules/.package-lock.json') >= modified('package-lock.json')) return true;
  return spawnSync('npm ls --include=dev', { shell: true, stdio: 'ignore' }).status === 0;
}

function sqliteLoads() {
  return spawnSync(process.execPath, ['-e', "require('better-sqlite3')(':memory:')"], { stdio: 'ignore' }).status === 0;
}
