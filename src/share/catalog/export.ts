// A catalog that a team shares through git. Several people may export into one.

import { mkdirSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { type Catalog, type CatalogEntry, validateCatalog } from '../../../state/generated/catalog.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import { skillFilesOf } from '../../forms/released.js';
import { asObject, parseJson } from '../../model/json.js';
import type { Workspace } from '../../model/workspace.js';
import { exclusionsOf } from '../../project/known.js';
import { applyChange, bytesOf, type Change, ConflictError, hashOf, readInside } from '../../store/changes.js';
import { NewerFormatError } from '../../store/database.js';
import { getLesson, listLessons } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';
import { commitPaths } from './git.js';
import { shareable } from './shareable.js';

const MANIFEST = 'catalog.json';

export interface Exported {
  ok: true;
  action: 'export';
  path: string;
  skills: string[];
  removed: string[];
  skipped: { name: string; reason: string }[];
  /** Null if nothing changed. */
  commit: string | null;
}

/** Writes the active skills, and takes out those of the user's own that are no longer active. */
export async function exportCatalog(store: Store, workspace: Workspace, folder: string): Promise<Exported> {
  const root = resolve(folder);
  const manifest = readInside(root, join(root, MANIFEST));
  const entries = new Map(readEntries(root, manifest).map((entry) => [entry.name, entry]));
  const done: Exported = { ok: true, action: 'export', path: root, skills: [], removed: [], skipped: [], commit: null };
  const changes: Change[] = [];
  const attempt = (name: string, list: string[], plan: () => Change[]): boolean => {
    try {
      changes.push(...plan());
      list.push(name);
      return true;
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      done.skipped.push({ name, reason: error.message });
      return false;
    }
  };

  const active = listLessons(store, { status: 'active', form: 'skill' }).reverse();
  const exclusions = exclusionsOf(workspace);
  const lessons = active.filter(({ scope, project_path: path }) => scope === 'global' || !exclusions.covers(path));
  for (const entry of [...entries.values()]) {
    const { id, name } = entry;
    const isWithdrawn = getLesson(store, id) && !lessons.some((lesson) => lesson.id === id && lesson.name === name);
    if (isWithdrawn && attempt(name, done.removed, () => planSkill(root, name, entry, null))) entries.delete(name);
  }
  for (const lesson of lessons.map((each) => shareable(each, workspace))) {
    const { id, name, description, tags } = lesson;
    if (!attempt(name, done.skills, () => planSkill(root, name, entries.get(name), lesson))) continue;
    const files = Object.fromEntries(skillFilesOf(lesson).map((file) => [file.path, hashOf(bytesOf(file)) as string]));
    entries.set(name, { id, name, description, tags, files });
  }

  const catalog: Catalog = { v: 1, skills: [...entries.values()].sort((a, b) => (a.name < b.name ? -1 : 1)) };
  changes.push({
    root,
    path: join(root, MANIFEST),
    expected: hashOf(manifest),
    content: `${JSON.stringify(catalog, null, 2)}\n`,
  });
  // The last change to a path stands: a name may pass from one lesson to another.
  const last = [...new Map(changes.map((change) => [change.path, change])).values()];
  mkdirSync(root, { recursive: true });
  for (const change of last) if (hashOf(bytesOf(change)) !== change.expected) applyChange(change);
  const paths = last.map(({ path }) => relative(root, path).replaceAll('\\', '/'));
  return {
    ...done,
    commit: await commitPaths(workspace.host, root, paths, `Export ${plural(done.skills.length, 'skill')}`),
  };
}

function readEntries(root: string, manifest: Buffer | null): CatalogEntry[] {
  if (!manifest) return [];
  const catalog = parseJson(manifest.toString().trim());
  if (Number(asObject(catalog).v) > 1) throw new NewerFormatError(join(root, MANIFEST));
  if (validateCatalog(catalog)) return catalog.skills;
  throw new ConflictError(
    `${join(root, MANIFEST)} is not a skillmine catalog, or has a merge conflict. Nothing was written.`,
  );
}

/** With no lesson, the skill is taken out. */
function planSkill(root: string, name: string, entry: CatalogEntry | undefined, lesson: Lesson | null): Change[] {
  if (entry && lesson && entry.id !== lesson.id) throw new ConflictError('The catalog has another skill of that name.');
  const folder = join(root, 'skills', name);
  const dropped = Object.keys(entry?.files ?? {}).map((path) => ({ path, content: null }));
  const files = new Map([...dropped, ...(lesson ? skillFilesOf(lesson) : [])].map((file) => [file.path, file]));
  return [...files.values()].map((file) => {
    const path = join(folder, file.path);
    if (relative(folder, path).startsWith('..')) throw new ConflictError(`${path} is not inside the skill's folder.`);
    const present = readInside(root, path);
    // Git may have changed the line ends on checkout.
    const hashes = [present, present && Buffer.from(present.toString().replaceAll('\r\n', '\n'))].map(hashOf);
    if (present && !hashes.some((hash) => hash === entry?.files[file.path] || hash === hashOf(bytesOf(file))))
      throw new ConflictError(`${path} was written or edited by someone else, and was left as it is.`);
    return { ...file, root, path, expected: hashOf(present) };
  });
}
