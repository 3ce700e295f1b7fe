// The whole files that a connection consists of: the bundled skills, and the extension of an agent that takes one.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Connection, OwnFile } from '../../../state/generated/connection.js';
import { shippedPath } from '../../config/paths.js';
import type { Connector, ToolHook } from '../../core/connector.js';
import type { Setup } from '../../core/workspace.js';
import { type Change, ConflictError, hashOf, readInside } from '../../store/changes.js';
import { hookArgv, type Program, spellCommand } from './command.js';

export interface WantedFile {
  root: string;
  path: string;
  content: string;
}

export function listOwnFiles(
  setup: Setup,
  program: Program,
  agent: string,
  { skills, extension }: Connector,
  tools: ToolHook[],
): WantedFile[] {
  const source = shippedPath('plugin', 'skills');
  const root = skills(setup.host);
  const command = spellCommand(setup, program);
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(source, name)).isFile())
    .sort()
    .map((name) => {
      const text = readFileSync(join(source, name), 'utf8');
      const content = basename(name) === 'SKILL.md' ? withCommand(text, command) : text;
      return { root, path: join(root, name), content };
    });
  if (!extension) return files;
  const argv = hookArgv(setup, program, agent);
  const used = extension.lacksToolHooks ? [] : tools;
  return [...files, renderExtension(extension.file(setup.host), extension.template, argv, used)];
}

/** A file is skillmine's to change only while it holds what skillmine wrote, or would write. */
export function planFiles(
  targets: Pick<Change, 'root' | 'path' | 'content'>[],
  connection: Connection,
  wanted: WantedFile[],
): { changes: Change[]; kept: string[] } {
  const known = [...connection.files, ...wanted.map(ownFileOf)];
  const changes: Change[] = [];
  const kept: string[] = [];
  for (const { root, path, content } of targets) {
    try {
      const expected = hashOf(readInside(root, path));
      if (expected === hashOf(content === null ? null : Buffer.from(content))) continue;
      const isOwn = expected === null || known.some((file) => file.path === path && file.hash === expected);
      if (isOwn) changes.push({ root, path, expected, content });
      else kept.push(path);
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      kept.push(path);
    }
  }
  return { changes, kept };
}

export function ownFileOf({ root, path, content }: WantedFile): OwnFile {
  return { root, path, hash: hashOf(Buffer.from(content)) ?? '' };
}

/** Even a command that is on the PATH now may not be on that of an agent started from the desktop. */
function withCommand(skill: string, { line, isOnPath }: { line: string; isOnPath: boolean }): string {
  const when = isOnPath ? 'If the shell does not find `skillmine`' : 'Wherever a command below says `skillmine`';
  const advice = `${when}, write this in its place:\n\n    ${line}\n`;
  return skill
    .replace(/^compatibility: .*PATH.*\r?\n/m, '')
    .replace(/^---\r?\n[\s\S]*?\n---\r?\n/, (frontMatter) => `${frontMatter}\n${advice}`);
}

/** One file with no imports of skillmine's, so that the agent still starts if skillmine is gone. */
export function renderExtension(path: string, template: string, argv: string[], tools: ToolHook[]): WantedFile {
  const read = (name: string): string => readFileSync(shippedPath('plugin', 'extensions', name), 'utf8');
  const caller = read('call-hook.js')
    .replace('export function', 'function')
    .replace(/^const HOOK = .*$/m, () => `const HOOK = ${JSON.stringify(argv)};`)
    .replace(/^const TOOL_HOOKS = .*$/m, `const TOOL_HOOKS = ${JSON.stringify(tools)};`);
  const header = '// Written by "skillmine connect". "skillmine disconnect" removes it, unless it was edited.\n';
  const body = read(template).replace(/^import .* from '\.\/call-hook\.js';$/m, () => caller.trimEnd());
  return { root: dirname(path), path, content: header + body };
}
