// The file system as agents see it. Changes are laid over it in memory, so that an install can be tried first.

import { join, sep } from 'node:path';
import ignore from 'ignore';
import { parse } from 'jsonc-parser';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Disk } from '../../core/agent.js';
import { asObject, type Json } from '../../core/json.js';
import { memoize } from '../../core/memoize.js';
import { listFolder, readBytes, statOf } from '../../core/system/files.js';
import { resolveLinks } from '../../read/project/paths.js';
import { bytesOf, ConflictError } from '../../store/changes.js';
import type { Output } from '../forms/form.js';
import { removeEntry, writeEntry } from './rule-block.js';

/** Limits the search, since a folder of rules may link to a huge tree, or to itself. */
const MAX_DEPTH = 4;
const MAX_LISTED = 1000;

export class TrialDisk implements Disk {
  /** Each file is read once, also by the disks that `with` makes of this one. */
  constructor(
    private readonly seen = { real: memoize(resolveLinks), bytes: memoize(readBytes), list: memoize(listFiles) },
    private readonly changes: ReadonlyMap<string, Buffer | null> = new Map(),
  ) {}

  /** Null takes the file away. */
  with(path: string, bytes: Buffer | null): TrialDisk {
    return new TrialDisk(this.seen, new Map(this.changes).set(this.real(path), bytes));
  }

  real(path: string): string {
    return this.seen.real(path);
  }

  bytes(path: string): Buffer | null {
    const changed = this.changes.get(this.real(path));
    return changed === undefined ? this.seen.bytes(this.real(path)) : changed;
  }

  read(path: string): string | null {
    const bytes = this.bytes(path);
    return bytes && plainText(bytes);
  }

  json(path: string): Json {
    return asObject(parse(this.read(path) ?? ''));
  }

  list(folder: string, ending: string): string[] {
    const real = this.real(folder) + sep;
    const added = [...this.changes.keys()].flatMap((path) =>
      path.startsWith(real) ? join(folder, path.slice(real.length)) : [],
    );
    const all = [...new Set([...this.seen.list(folder), ...added])];
    return all.filter((path) => path.endsWith(ending) && this.bytes(path) !== null).sort();
  }

  matches(path: string, globs: string[]): boolean {
    const plain = (each: string): string => each.replaceAll('\\', '/').replace(/^(?:[a-z]:)?\/+/i, '');
    return globs.length > 0 && ignore({ allowRelativePaths: true }).add(globs.map(plain)).ignores(plain(path));
  }
}

export function plainText(bytes: Buffer): string {
  return new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
}

function listFiles(folder: string): string[] {
  const files: string[] = [];
  const queue = [{ path: folder, depth: 0 }];
  for (const { path, depth } of queue) {
    const stats = statOf(path);
    if (stats?.isFile() && depth > 0) files.push(path);
    if (!stats?.isDirectory() || depth >= MAX_DEPTH || queue.length >= MAX_LISTED) continue;
    for (const name of listFolder(path)) queue.push({ path: join(path, name), depth: depth + 1 });
  }
  return files;
}

export function withOutputs(disk: TrialDisk, name: string, outputs: Output[]): TrialDisk {
  return outputs.reduce((trial, output) => {
    const { kind, path, content } = output;
    return trial.with(path, kind === 'entry' ? writeEntry(path, trial.bytes(path), name, content) : bytesOf(output));
  }, disk);
}

export function withoutTargets(disk: TrialDisk, { name, targets }: Pick<Lesson, 'name' | 'targets'>): TrialDisk {
  return targets.reduce((trial, { kind, path }) => {
    const file = trial.bytes(path);
    try {
      return trial.with(path, kind === 'entry' && file ? removeEntry(path, file, name) : null);
    } catch (error) {
      // Skip a file whose skillmine markers are damaged. The real install reports that.
      if (error instanceof ConflictError) return trial;
      throw error;
    }
  }, disk);
}
