// From what lessons have on disk to what they should have, without touching what is someone else's.

import { existsSync, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Lesson, Target } from '../../state/generated/lesson.js';
import type { Output } from '../forms/form.js';
import { bytesOf, type Change, ConflictError, hashOf, readInside } from '../store/changes.js';
import { readEntry, removeEntry, writeEntry } from './rule-block.js';

interface PlannedFile {
  root: string;
  before: Buffer | null;
  after: Buffer | null;
  executable?: boolean | undefined;
}

/** Several lessons may share a file, so their changes are gathered before any is made. */
export class FilePlan {
  private readonly files = new Map<string, PlannedFile>();

  /** Takes away what `previous` wrote and `outputs` does not replace, and returns the new targets. */
  move(previous: Lesson | undefined, lesson: Lesson, outputs: Output[]): Target[] {
    const owned = previous?.targets ?? [];
    const oldName = previous?.name ?? '';
    const isSame = (target: Target, output: Output): boolean =>
      target.path === output.path && target.kind === output.kind && oldName === lesson.name;
    for (const target of owned) if (!outputs.some((output) => isSame(target, output))) this.remove(target, oldName);

    return outputs.map((output) => {
      const { kind, agents, root, path } = output;
      const bytes = bytesOf(output) as Buffer;
      const hash = hashOf(bytes) as string;
      const old = owned.find((target) => isSame(target, output));
      const present = this.hashNow(output, lesson.name);
      if (!old && (present !== null || isFolderTaken(output, lesson, owned))) throw nameTaken(output, lesson.name);
      // The user's edit stands as long as there is nothing new to write over it.
      if (old && present !== null && (old.hash === hash || present === hash)) return { kind, agents, root, path, hash };
      if (old && present !== null && present !== old.hash) throw editedSince(old, oldName);
      const file = this.open(output);
      file.after = kind === 'entry' ? writeEntry(path, file.after, lesson.name, output.content) : bytes;
      file.executable = output.executable;
      return { kind, agents, root, path, hash };
    });
  }

  changes(): Change[] {
    return [...this.files]
      .filter(([, { before, after }]) => hashOf(before) !== hashOf(after))
      .map(([path, { root, before, after, executable }]) => {
        const content = after?.toString('base64') ?? null;
        return { root, path, expected: hashOf(before), content, encoding: 'base64', executable };
      });
  }

  private remove(target: Target, name: string): void {
    const present = this.hashNow(target, name);
    if (present === null) return;
    if (present !== target.hash) throw editedSince(target, name);
    const file = this.open(target);
    file.after = target.kind === 'entry' && file.after ? removeEntry(target.path, file.after, name) : null;
  }

  private hashNow(target: Omit<Target, 'hash'>, name: string): string | null {
    return hashOfTarget(target, name, this.open(target).after);
  }

  private open({ root, path }: Pick<Target, 'root' | 'path'>): PlannedFile {
    const known = this.files.get(path);
    if (known) return known;
    const before = readInside(root, path);
    const file = { root, before, after: before };
    this.files.set(path, file);
    return file;
  }
}

/** Whether a target is still as it was written. */
export function stateOfTarget(target: Target, name: string): 'intact' | 'edited' | 'missing' {
  try {
    const hash = hashOfTarget(target, name, readInside(target.root, target.path));
    if (hash === null) return 'missing';
    return hash === target.hash ? 'intact' : 'edited';
  } catch (error) {
    if (error instanceof ConflictError) return 'edited';
    throw error;
  }
}

function hashOfTarget({ kind, path }: Pick<Target, 'kind' | 'path'>, name: string, file: Buffer | null): string | null {
  return hashOf(kind === 'file' ? file : bytesOf({ content: readEntry(path, file, name) }));
}

/** A skill's folder is someone else's if it holds anything, with or without a SKILL.md. */
function isFolderTaken({ root, path }: Output, { name }: Lesson, owned: Target[]): boolean {
  const folder = join(root, name);
  if (!path.startsWith(folder + sep) || owned.some(({ path }) => path === join(folder, 'SKILL.md'))) return false;
  return existsSync(folder) && readdirSync(folder).length > 0;
}

function nameTaken({ root, path, kind }: Output, name: string): ConflictError {
  const place = kind === 'entry' ? `an entry of that name already exists in ${path}` : `it already exists in ${root}`;
  return new ConflictError(`The name "${name}" is taken: ${place}. Edit the name, and try again.`);
}

function editedSince({ kind, path }: Target, name: string): ConflictError {
  const what = kind === 'entry' ? `The entry "${name}" in ${path}` : path;
  return new ConflictError(
    `${what} was edited after skillmine wrote it, and was left as it is. Move or remove it, and try again.`,
  );
}
