// The whole files that a connection consists of: the bundled skills, and the extension of an agent that takes one.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { shippedPath } from '../config/package-root.js';
import type { Connector } from '../model/connector.js';
import type { Workspace } from '../model/workspace.js';
import { hookArgv, type Program, spellCommand } from './command.js';

export interface WantedFile {
  root: string;
  path: string;
  content: string;
}

export function listOwnFiles(
  workspace: Pick<Workspace, 'host' | 'paths'>,
  program: Program,
  agent: string,
  { skills, extension }: Connector,
): WantedFile[] {
  const source = shippedPath('plugin', 'skills');
  const root = skills(workspace.host);
  const command = spellCommand(workspace, program);
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(source, name)).isFile())
    .sort()
    .map((name) => {
      const text = readFileSync(join(source, name), 'utf8');
      return {
        root,
        path: join(root, name),
        content: basename(name) === 'SKILL.md' ? withCommand(text, command) : text,
      };
    });
  if (!extension) return files;
  const path = extension.file(workspace.host);
  const content = renderExtension(extension.template, hookArgv(workspace, program, agent));
  return [...files, { root: dirname(path), path, content }];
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
function renderExtension(template: string, argv: string[]): string {
  const read = (name: string): string => readFileSync(shippedPath('plugin', 'extensions', name), 'utf8');
  const caller = read('call-hook.js')
    .replace('export function', 'function')
    .replace(/^const HOOK = .*$/m, () => `const HOOK = ${JSON.stringify(argv)};`);
  const header = '// Written by "skillmine connect". "skillmine disconnect" removes it, unless it was edited.\n';
  return header + read(template).replace(/^import .* from '\.\/call-hook\.js';$/m, () => caller.trimEnd());
}
