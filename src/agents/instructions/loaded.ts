// The instructions that reach an agent's model when a session starts in a folder.

import { dirname, join, resolve, sep } from 'node:path';
import type { Agent } from '../../core/agent.js';
import type { Host } from '../../core/host.js';
import { findRepository } from '../../read/project/repository.js';
import { plainText, type TrialDisk } from './disk.js';

const CODE = /^ *(`{3,}|~{3,})[\s\S]*?^ *\1|(`+)[^\n]*?\2|<!--[\s\S]*?-->/gm;
/** Read without a YAML parser, since hooks pay for what they load. */
const FRONT_MATTER = /^---[ \t]*\n[\s\S]*?\n---/;
const IMPORT = /(?<=^|\s)@((?:\\ |[^\s#])+)/g;

export interface Loaded {
  /** With links followed. */
  path: string;
  /** As much of it as the agent takes. */
  text: string;
  /** The limit that it was cut at, if it was. */
  cutAt?: number;
}

/** A file that arrives twice is listed twice. For null, what the agent loads in every folder. */
export function loadedBy(disk: TrialDisk, host: Host, { install }: Agent, folder: string | null): Loaded[] {
  const loaded: Loaded[] = [];
  const readings = install?.instructions(disk, host, folder) ?? [];
  for (const { files, importDepth = 0, maxBytes = Infinity, readsLinksTwice } of readings) {
    let room = maxBytes;
    const load = (file: string, depth: number): void => {
      const [path, bytes] = [disk.real(file), disk.bytes(file)];
      if (!bytes || (!readsLinksTwice && loaded.some((each) => each.path === path))) return;
      const text = plainText(bytes.subarray(0, room));
      loaded.push({ path, text, ...(bytes.length > room && { cutAt: maxBytes }) });
      room = Math.max(0, room - bytes.length);
      if (depth >= importDepth) return;
      for (const next of importsIn(text, path, host)) if (mayImport(disk, file, next, folder)) load(next, depth + 1);
    };
    for (const file of files) if (!isConditional(file, disk.read(file) ?? '')) load(file, 0);
  }
  return loaded;
}

/** A rule with Claude Code's `paths`, Copilot's `applyTo` or Cursor's `globs` waits until a matching file is read. */
function isConditional(file: string, text: string): boolean {
  const front = FRONT_MATTER.exec(text)?.[0] ?? '';
  if (file.endsWith('.mdc')) return !/^alwaysApply: *true\b/m.test(front);
  const key = file.endsWith('.instructions.md') ? 'applyTo' : /[/\\]rules[/\\]/.test(file) && 'paths';
  const value = key && new RegExp(`^${key}:(.*(?:\\n(?: |- ).*)*)`, 'm').exec(front)?.[1];
  const globs = (value || '').match(/(?!-\s)[^\s,"'[\]]+/g) ?? [];
  return (globs.length > 0 || key === 'applyTo') && !globs.some((glob) => /^\*\*(?:\/\*)?$/.test(glob));
}

function importsIn(text: string, file: string, host: Host): string[] {
  return [...text.replace(CODE, ' ').matchAll(IMPORT)].map(([, written = '']) => {
    const path = written.replaceAll('\\ ', ' ').replace(/[.,;:!?)]+$/, '');
    return path.startsWith('~/') ? join(host.home, path.slice(2)) : resolve(dirname(file), path);
  });
}

/** A repository's file may import only from that repository, since agents ask before they read anything outside it. */
function mayImport(disk: TrialDisk, from: string, file: string, folder: string | null): boolean {
  const top = folder && disk.real(findRepository(folder)?.root ?? folder) + sep;
  return !top || !(disk.real(dirname(from)) + sep).startsWith(top) || disk.real(file).startsWith(top);
}
