// How an agent calls skillmine. Paths are absolute, since an agent's PATH is often not the terminal's.

import { realpathSync } from 'node:fs';
import { pathsFor } from '../config/paths.js';
import { SkillmineError } from '../model/errors.js';
import { HOME_FLAG } from '../model/hook.js';
import type { Workspace } from '../model/workspace.js';
import { findProgram } from '../system/which.js';

export interface Program {
  /** The Node that SQLite's module was built for. */
  node: string;
  script: string;
  platform: NodeJS.Platform;
}

export function hookArgv({ paths }: Pick<Workspace, 'paths'>, { node, script }: Program, agent: string): string[] {
  return [node, script, 'hook', agent, HOME_FLAG, paths.home];
}

export function commandLine(argv: string[], platform: NodeJS.Platform): string {
  return argv.map(platform === 'win32' ? quoteForWindows : quoteForShell).join(' ');
}

/** What to type for `skillmine`, and whether that word alone does the same. */
export function spellCommand(
  { host, paths }: Pick<Workspace, 'host' | 'paths'>,
  { node, script, platform }: Program,
): { line: string; isOnPath: boolean } {
  const isUsualHome = paths.home === pathsFor({ ...host, env: {} }).home;
  const found = findProgram(host.env, 'skillmine');
  const variable = isUsualHome ? '' : `SKILLMINE_HOME=${commandLine([paths.home], platform)} `;
  const isOnPath = isUsualHome && found !== null && realpathSync(found) === realpathSync(script);
  return { line: variable + commandLine([node, script], platform), isOnPath };
}

function quoteForShell(word: string): string {
  return /^[\w/.,:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The agent may hand it to Git Bash, cmd or PowerShell. All take forward slashes and double quotes. */
function quoteForWindows(word: string): string {
  if (/["$`%!]/.test(word))
    throw new SkillmineError(`"${word}" cannot stand in a hook's command: a shell would expand a character in it.`);
  const path = word.replaceAll('\\', '/');
  return /^[\w/.:+-]+$/.test(path) ? path : `"${path}"`;
}
