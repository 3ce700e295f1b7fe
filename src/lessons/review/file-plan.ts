// Plans the file changes that bring lessons' copies up to date, without touching anyone else's files.

import { existsSync, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Lesson, Target } from '../../../state/generated/lesson.js';
import type { Output } from '../../agents/forms/form.js';
import { readEntry, removeEntry, writeEntry } from '../../agents/instructions/rule-block.js';
import { codeOf } from '../../core/errors.js';
import { bytesOf, type Change, ConflictError, hasHash, hashOf, readInside } from '../../store/changes.js';
import { isProse, shapeOf } from '../../text/shape.js';

/** What file managers leave in any folder that they show. */
const LITTER = /^(?:\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|\.directory)$/i;

interface PlanOptions {
  /** Copies that were edited by hand are written over. */
  overwrite: boolean;
  /** Every file and entry that any revision of this lesson wrote. */
  pastTargets(id: string): Target[];
}

interface PlannedFile {
  root: string;
  before: Buffer | null;
  after: Buffer | null;
  executable?: boolean | undefined;
}

/** Several lessons may share a file, so their changes are gathered before any is made. */
export class FilePlan {
  private readonly files = new Map<string, PlannedFile>();

  constructor(private readonly options: PlanOptions) {}

  /** Takes away what `previous` wrote and `outputs` does not replace, and returns the new targets. */
  move(previous: Lesson | undefined, lesson: Lesson, outputs: Output[]): Target[] {
    const oldName = previous?.name ?? '';
    const owned = (previous?.targets ?? []).map((target) =>
      this.options.overwrite ? { ...target, hash: hashOf(this.contentNow(target, oldName)) ?? target.hash } : target,
    );
    const isSame = (target: Target, output: Output): boolean =>
      target.path === output.path && target.kind === output.kind && oldName === lesson.name;
    for (const target of owned) if (!outputs.some((output) => isSame(target, output))) this.remove(target, oldName);

    const missing = outputs.filter((output) => !this.cameWithProject(output, lesson, owned));
    return missing.map((output) => {
      const { kind, agents, root, path } = output;
      const bytes = bytesOf(output) as Buffer;
      const target: Target = { kind, agents, root, path, hash: hashOf(bytes) as string };
      if (isProse(target)) target.shape = shapeOf(String(bytes));
      const old = owned.find((each) => isSame(each, output));
      const present = this.contentNow(output, lesson.name);
      if (!old && (present !== null || isFolderTaken(output, lesson, this.options)))
        throw nameTaken(output, lesson.name);
      // Leave a hand-edited copy alone if the lesson's text has not changed.
      if (old && present !== null && (old.hash === target.hash || present.equals(bytes))) return target;
      if (old && present !== null && !isAsWritten(old, present)) throw editedSince(old, oldName);
      const file = this.open(output);
      file.after = kind === 'entry' ? writeEntry(path, file.after, lesson.name, output.content) : bytes;
      file.executable = output.executable;
      return target;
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
    const present = this.contentNow(target, name);
    if (present === null) return;
    if (!isAsWritten(target, present)) throw editedSince(target, name);
    const file = this.open(target);
    file.after = target.kind === 'entry' && file.after ? removeEntry(target.path, file.after, name) : null;
  }

  /** Whether a teammate has already committed this very text. If so, skillmine neither writes nor later removes it. */
  private cameWithProject(output: Output, { scope, name }: Lesson, owned: Target[]): boolean {
    if (scope !== 'project' || owned.some(({ path }) => path === output.path)) return false;
    const present = this.contentNow(output, name);
    return present !== null && shapeOf(String(present)) === shapeOf(String(bytesOf(output)));
  }

  private contentNow(target: Omit<Target, 'hash'>, name: string): Buffer | null {
    return contentOf(target, name, this.open(target).after);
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
export function stateOfTarget(target: Target, lesson: Lesson): 'intact' | 'edited' | 'missing' {
  try {
    const present = contentOf(target, lesson.name, readInside(target.root, target.path));
    if (present === null) return 'missing';
    return isAsWritten(target, present) ? 'intact' : 'edited';
  } catch (error) {
    if (error instanceof ConflictError) return 'edited';
    throw error;
  }
}

/** What a copy holds now. Null if it is missing, or is no plain file. */
export function readCopy(target: Target, name: string): string | null {
  return ifAccessible(() => contentOf(target, name, readInside(target.root, target.path))?.toString() ?? null);
}

export function ifAccessible<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof ConflictError || codeOf(error) !== '') return null;
    throw error;
  }
}

function contentOf({ kind, path }: Pick<Target, 'kind' | 'path'>, name: string, file: Buffer | null): Buffer | null {
  return kind === 'file' ? file : bytesOf({ content: readEntry(path, file, name) });
}

/** Changes made by git's line-end conversion or by a formatter do not count as the user's edits. */
function isAsWritten(target: Target, present: Buffer): boolean {
  return hasHash(present, target.hash) || target.shape === shapeOf(String(present));
}

/** A skill's folder is someone else's if it holds anything, unless this lesson was there first. */
function isFolderTaken({ root, path }: Output, { id, name }: Lesson, { pastTargets }: PlanOptions): boolean {
  const folder = join(root, name);
  if (!path.startsWith(folder + sep) || !existsSync(folder)) return false;
  const main = join(folder, 'SKILL.md');
  return (
    readdirSync(folder).some((entry) => !LITTER.test(entry)) && !pastTargets(id).some((each) => each.path === main)
  );
}

function nameTaken({ root, path, kind }: Output, name: string): ConflictError {
  const place = kind === 'entry' ? `an entry of that name already exists in ${path}` : `it already exists in ${root}`;
  return new ConflictError(`The name "${name}" is taken: ${place}. Edit the name, and try again.`);
}

function editedSince({ kind, path }: Target, name: string): ConflictError {
  const what = kind === 'entry' ? `The entry "${name}" in ${path}` : path;
  return new ConflictError(
    `${what} was edited after skillmine wrote it, and was left as it is. Keep that edit or write over it, and try again. "skillmine lessons mend ${name}" writes over it, and with --keep keeps it.`,
  );
}
