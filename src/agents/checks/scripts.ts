// The commands in a project's own scripts: those of package.json, of make, just and mise, and shell files.

import { posix } from 'node:path';
import { asList, asObject, asString, parseJson } from '../../core/json.js';
import { readText } from '../../core/system/files.js';
import { isInside, parentsOf } from '../../read/project/paths.js';
import { foldersOf, launchOf, nameOf, onlyLooks, operandsOf } from '../../text/shell/match.js';
import { type Run, runsOf } from '../../text/shell/runs.js';
import { isRequired, patternsOf } from './commands.js';

/** A line that runs a script holds one of these. */
export const SIGNS_OF_SCRIPTS = 'npm yarn bun node turbo make just mise sh ./ bin/ scripts/'.split(' ');
/** Scripts may call one another in a circle. */
const MAX_RUNS = 200;

/** Whether the run, or a script that it starts, has the required command, or the one command of the required script. */
export function isRequiredByScript(required: string, run: Run, folder: string, root: string): boolean {
  const pattern = patternsOf(required).at(-1);
  const body = pattern ? scriptOf(pattern, folder, root).join('\n').trim() : '';
  const accepted = /^[^;&|\n$]+$/.test(body) ? [required, body] : [required];
  const queue = [{ run, folder }];
  for (const each of queue) {
    if (accepted.some((text) => isRequired(text, each.run))) return true;
    const inner = queue.length < MAX_RUNS ? scriptOf(each.run, each.folder, root).flatMap(runsOf) : [];
    for (const next of inner) queue.push({ run: next, folder: posix.join(each.folder, ...foldersOf(next)) });
  }
  return false;
}

/** The lines that the run would execute. None if it is no script, or the script cannot be read. */
function scriptOf(run: Run, folder: string, root: string): string[] {
  if (onlyLooks(run, 0)) return [];
  const folders = [folder, ...parentsOf(folder)].filter((each) => isInside(each, root));
  const nearest = (...names: string[]): string =>
    folders.flatMap((each) => names.map((name) => readText(`${each}/${name}`))).find(Boolean) ?? '';
  const [program, operands] = [nameOf(run), operandsOf(run)];
  if (program === 'make') return recipesOf(nearest('GNUmakefile', 'Makefile', 'makefile'), operands, program);
  if (program === 'just') return recipesOf(nearest('justfile', 'Justfile', '.justfile'), operands, program);
  if (program === 'mise') {
    const [task = ''] = operands;
    const file = nearest(...['', '/_default'].map((end) => `mise-tasks/${task.replaceAll(':', '/')}${end}`));
    return miseTask(nearest('mise.toml', '.mise.toml'), task, file);
  }
  const [name, ...args] = launchOf(run)?.words ?? [];
  if (name) {
    const scripts = asObject(asObject(parseJson(nearest('package.json'))).scripts);
    const [first, own] = [asString(scripts[`pre${name}`]), asString(scripts[name])];
    return own ? [first, [own, ...args].join(' ')] : [];
  }
  const [path = ''] = run.words;
  const file = posix.resolve(folder, path);
  const text = /\/|\.sh$/.test(path) && isInside(file, root) ? readText(file) : '';
  return path.endsWith('.sh') || /^#!.*sh\b/.test(text) ? [text] : [];
}

/** Each target's prerequisites, as calls of their own, and its recipe. With no target, the first one's. */
function recipesOf(file: string, targets: string[], program: string): string[] {
  const text = file.replace(/\\\r?\n/g, ' ').replaceAll('$(MAKE)', 'make');
  const variables = new Map(Array.from(text.matchAll(/^(\w+)\s*[:?]?=\s*(.*)/gm), ([, name, value]) => [name, value]));
  const rules = [...text.matchAll(/^(\w[^:=\n]*):(?!=)([^#\n]*).*((?:\r?\n[ \t].*)*)/gm)];
  const isCalled = ([, names = '']: string[], at: number): boolean =>
    targets.length > 0 ? names.split(' ').some((name) => targets.includes(name)) : at === 0;
  return rules.filter(isCalled).flatMap(([, , needs = '', recipe = '']) => [
    ...(needs.trim() ? [`${program} ${needs.replaceAll('|', '')}`] : []),
    ...recipe
      .replace(/\$[({](\w+)[)}]/g, (whole, name) => variables.get(name) ?? whole)
      .split('\n')
      .map((line) => line.replace(/^\s+[@+-]*/, '')),
  ]);
}

/** A task is a script file, or a `[tasks.NAME]` table whose `run` is a string. Both may name tasks in `depends`. */
function miseTask(config: string, name: string, file: string): string[] {
  const table = config.split(/^\[/m).find((each) => each.replaceAll('"', '').startsWith(`tasks.${name}]`)) ?? '';
  const depends = asList(parseJson(/^(?:#MISE )?depends\s*=\s*(\[[^\]]*\])/m.exec(file || table)?.[1] ?? ''));
  const [, , script = file] = /^run\s*=\s*("""|'''|"|')(.*?)(?<!\\)\1/ms.exec(table) ?? [];
  return [...depends.map((task) => `mise run ${asString(task)}`), script];
}
