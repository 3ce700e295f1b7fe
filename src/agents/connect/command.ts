// How an agent calls skillmine. An agent's PATH is often not the terminal's, so the command says where things are.
// Settings travel with dotfiles, so it writes the home folder as ~.

import { realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { pathsFor } from '../../config/paths.js';
import { SkillmineError } from '../../core/errors.js';
import { HOME_FLAG } from '../../core/hook.js';
import { findProgram } from '../../core/system/run.js';
import type { Setup } from '../../core/workspace.js';

export interface Program {
  /** The Node that SQLite's module was built for. */
  node: string;
  script: string;
  platform: NodeJS.Platform;
}

/** The hook's arguments, with the home folder as `~`. An extension expands that itself. */
export function hookArgv({ host, paths }: Setup, { node, script }: Program, agent: string): string[] {
  return [node, script, 'hook', agent, HOME_FLAG, paths.home].map((word) => withTilde(word, host.home));
}

/** If this Node or this copy of skillmine is gone, the command falls back on the one on the PATH. */
export function hookCommand(setup: Setup, program: Program, agent: string): string {
  const args = hookArgv(setup, program, agent).slice(2);
  // No spelling of the home folder works in every Windows shell, so only the state's path has ~: the hook expands it.
  if (program.platform === 'win32') return windowsLine([program.node, program.script, ...args]);
  const rest = args.map(quoteForShell).join(' ');
  return `${shellStart(setup, program)} ${rest} || skillmine ${rest}`;
}

/** What to type for `skillmine`, and whether that word alone does the same. */
export function spellCommand(setup: Setup, program: Program): { line: string; isOnPath: boolean } {
  const { host, paths } = setup;
  const isUsualHome = paths.home === pathsFor({ ...host, env: {} }).home;
  const found = findProgram(host.env, 'skillmine');
  const isOnPath = isUsualHome && found !== null && realpathSync(found) === realpathSync(program.script);
  if (program.platform === 'win32') {
    const variable = isUsualHome ? '' : `\n\nSet the variable SKILLMINE_HOME to ${paths.home} first.`;
    return { line: windowsLine([program.node, program.script]) + variable, isOnPath };
  }
  const variable = isUsualHome ? '' : `SKILLMINE_HOME=${quoteForShell(withTilde(paths.home, host.home))} `;
  return { line: variable + shellStart(setup, program), isOnPath };
}

function shellStart({ host }: Setup, { node, script }: Program): string {
  const quote = (path: string): string => quoteForShell(withTilde(path, host.home));
  return `PATH=${quote(posix.dirname(node))}:"$PATH" ${quoteForShell(posix.basename(node))} ${quote(script)}`;
}

function withTilde(path: string, home: string): string {
  const rest = path.slice(home.length);
  return home.length > 1 && path.startsWith(home) && /^[/\\]/.test(rest) ? `~/${rest.slice(1)}` : path;
}

function quoteForShell(word: string): string {
  if (word.startsWith('~/')) return `~/${quoteForShell(word.slice(2))}`;
  return /^[\w/.,:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * The agent may hand it to Git Bash, cmd or PowerShell. All take forward slashes and double quotes. PowerShell reads
 * a line that starts with a quote as a string, so the program is quoted one folder at a time: C:/"Program Files"/…
 */
function windowsLine([program = '', ...args]: string[]): string {
  const quote = (word: string): string => (/^[\w/.:+~-]*$/.test(word) ? word : `"${word}"`);
  const plain = (word: string): string => {
    if (/["$`%!]/.test(word))
      throw new SkillmineError(`"${word}" cannot stand in a hook's command: a shell would expand a character in it.`);
    return word.replaceAll('\\', '/');
  };
  return [plain(program).split('/').map(quote).join('/'), ...args.map(plain).map(quote)].join(' ');
}
