// npm runs this after it has installed a checkout, and before it packs one. In a global install it has not
// installed what the build needs.

import { copyFileSync, existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { npm } from './npm.mjs';

if (!existsSync('node_modules/.package-lock.json')) {
  const target = findHijackedTarget();
  if (target) {
    rmSync(target);
    mkdirSync(target, { recursive: true });
  }
  npm('ci --include=dev --ignore-scripts');
  if (target) restoreDependencies(target);
  else npm('rebuild better-sqlite3');
}
await import('./build.mjs');

/**
 * To install from git, npm runs a second npm in a temporary clone. That one inherits --global, and so replaces the
 * folder that the first is filling with a link to the clone (https://github.com/npm/cli/issues/3692).
 */
function findHijackedTarget() {
  const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global_prefix: prefix } = process.env;
  if (!fromGit || !prefix) return null;
  const target = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'skillmine');
  const isLink = existsSync(target) && lstatSync(target).isSymbolicLink();
  return isLink && realpathSync(target) === realpathSync('.') ? target : null;
}

/** What the first npm had unpacked went with the folder. It runs the dependencies' install scripts itself, later. */
function restoreDependencies(target) {
  for (const name of ['package.json', 'package-lock.json']) copyFileSync(name, join(target, name));
  npm('ci --omit=dev --ignore-scripts', target);
}
