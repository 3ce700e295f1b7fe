// A catalog that a team shares through git. Several people may export into one.

import { existsSync, mkdirSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { CatalogEntry } from '../../../../state/generated/catalog.js';
import type { Form, Lesson, SkillFile } from '../../../../state/generated/lesson.js';
import { FORMS } from '../../../agents/forms/table.js';
import { SkillmineError } from '../../../core/errors.js';
import { uniqueBy } from '../../../core/group.js';
import type { Host } from '../../../core/host.js';
import { gitEnv, runTool, type ToolResult } from '../../../core/system/run.js';
import type { Workspace } from '../../../core/workspace.js';
import { lessonName } from '../../../mine/score/name.js';
import { exclusionsOf } from '../../../read/project/known.js';
import { findRepository } from '../../../read/project/repository.js';
import { getCandidate } from '../../../store/candidates.js';
import {
  applyChange,
  bytesOf,
  type Change,
  ConflictError,
  hasHash,
  hashOf,
  readInside,
} from '../../../store/changes.js';
import { getLesson, listLessons } from '../../../store/lessons.js';
import type { Store } from '../../../store/store.js';
import { plural } from '../../../text/cut.js';
import { sharedOf } from '../../review/outside.js';
import { folderOfEntry, isEntry, MANIFEST, parseManifest, renderManifest } from './manifest.js';
import { type Shareable, shareable } from './shareable.js';

export interface Exported {
  ok: true;
  action: 'export';
  path: string;
  /** The exported lessons, of every form. */
  lessons: { name: string; form: Form }[];
  /** The names of those that are skills. */
  skills: string[];
  removed: string[];
  /** Every active lesson that is not in `lessons`. */
  skipped: { name: string; reason: string }[];
  /** Null if nothing changed. */
  commit: string | null;
}

const STAND_IN = ['-c', 'user.name=skillmine', '-c', 'user.email=skillmine@localhost'];

/** Writes the active lessons, and takes out those of the user's own that are no longer shared. */
export async function exportCatalog(
  store: Store,
  workspace: Workspace,
  folder: string,
  { withPrivate = false }: { withPrivate?: boolean | undefined } = {},
): Promise<Exported> {
  const root = resolve(folder);
  const plan = new CatalogPlan(root);
  const skipped: Exported['skipped'] = [];
  const succeeds = (name: string, step: () => void): boolean => {
    try {
      step();
      return true;
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      skipped.push({ name, reason: error.message });
      return false;
    }
  };

  const wanted: Shareable[] = [];
  for (const lesson of listLessons(store, { status: 'active' }).reverse()) {
    const reason = whyHeldBack(store, workspace, lesson, plan.entries, withPrivate);
    if (reason) skipped.push({ name: lesson.name, reason });
    else wanted.push(await shareable(lesson, workspace));
  }
  const withdrawn = plan.entries.filter(
    ({ id }) => getLesson(store, id) && !wanted.some(({ entry }) => entry.id === id),
  );
  const removed = withdrawn.filter((entry) => succeeds(entry.name, () => plan.replace(entry.id, null)));
  const lessons = wanted
    .filter((each) => succeeds(each.entry.name, () => plan.replace(each.entry.id, each)))
    .map(({ entry: { name, form } }) => ({ name, form }));

  const commit = await commitPaths(workspace.host, root, plan.write(), `Export ${plural(lessons.length, 'lesson')}`);
  const skills = lessons.filter(({ form }) => FORMS[form].isFolder).map(({ name }) => name);
  const gone = [...removed.map(({ name }) => name), ...plan.renamed];
  return { ok: true, action: 'export', path: root, lessons, skills, removed: gone, skipped, commit };
}

function whyHeldBack(
  store: Store,
  workspace: Workspace,
  { id, scope, project_path: path }: Lesson,
  entries: CatalogEntry[],
  withPrivate: boolean,
): string | null {
  if (scope !== 'global' && exclusionsOf(workspace).covers(path)) return 'Its project is excluded.';
  if (scope === 'private' && !withPrivate) return 'It is private. Add --private to export it too.';
  const origin = sharedOf(getCandidate(store, id))?.id;
  return entries.some((entry) => entry.id === origin) ? 'It came from this catalog. Edit it there.' : null;
}

/** A catalog with the changes that are planned for it. */
class CatalogPlan {
  entries: CatalogEntry[];
  /** The names that lessons have given up. */
  readonly renamed: string[] = [];
  private readonly manifest: Buffer | null;
  /** By path. The last change stands, since a name may pass from one lesson to another. */
  private readonly changes = new Map<string, Change>();

  constructor(private readonly root: string) {
    const path = join(root, MANIFEST);
    this.manifest = readInside(root, path);
    const entries = this.manifest ? parseManifest(this.manifest, path) : [];
    if (!entries.every(isEntry))
      throw new ConflictError(
        `${path} has an entry that is not valid. Mend it, or upgrade skillmine. Nothing was written.`,
      );
    this.entries = entries;
  }

  /** Plans to replace a lesson, or without `next`, to remove it. If it throws, the plan is unchanged. */
  replace(id: string, next: Shareable | null): void {
    const old = this.entries.find((entry) => entry.id === id);
    const others = this.entries.filter((entry) => entry !== old);
    const entry = next && placed(next.entry, others);
    const dropped = old ? Object.keys(old.files).map((path) => this.locate(old, { path, content: null })) : [];
    const known = new Map(dropped.map(({ path }, index) => [path, Object.values(old?.files ?? {})[index]]));
    const written = next && entry ? next.files.map((file) => this.locate(entry, file)) : [];
    const planned = uniqueBy([...dropped, ...written], ({ path }) => path).map((file) => {
      const present = readInside(this.root, file.path);
      const isFree = !present || this.changes.get(file.path)?.content === null;
      if (!isFree && !hasHash(present, known.get(file.path)) && !hasHash(present, hashOf(bytesOf(file))))
        throw new ConflictError(`${file.path} was written or edited by someone else, and was left as it is.`);
      return { ...file, root: this.root, expected: hashOf(present) };
    });
    for (const change of planned) this.changes.set(change.path, change);
    if (old && entry && old.name !== entry.name) this.renamed.push(old.name);
    this.entries = entry ? [...others, entry] : others;
  }

  /** Returns the paths that belong in the commit. */
  write(): string[] {
    const { root } = this;
    const manifest = { root, path: join(root, MANIFEST), expected: hashOf(this.manifest) };
    const changes = [...this.changes.values(), { ...manifest, content: renderManifest(this.entries) }];
    mkdirSync(root, { recursive: true });
    for (const change of changes) if (hashOf(bytesOf(change)) !== change.expected) applyChange(change);
    return changes.map(({ path }) => relative(root, path).replaceAll('\\', '/'));
  }

  private locate<T extends Pick<SkillFile, 'path'>>(entry: CatalogEntry, file: T): T {
    const folder = join(this.root, folderOfEntry(entry));
    const path = join(folder, file.path);
    if (relative(folder, path).startsWith('..')) throw new ConflictError(`${path} is not inside the lesson's folder.`);
    return { ...file, path };
  }
}

/** Other tools look for skills in skills/, so a project's skill goes there too, unless its name is taken. */
function placed(entry: Shareable['entry'], others: CatalogEntry[]): CatalogEntry {
  const { isFolder, plural: kind } = FORMS[entry.form];
  const top = isFolder ? folderOfEntry({ name: entry.name }) : kind.toLowerCase();
  const inProject = entry.project ? [`projects/${lessonName(entry.project.name, '')}/${top}`] : [];
  const rivals = others.filter(({ name }) => name === entry.name);
  const folder = [...(isFolder || !entry.project ? [top] : []), ...inProject].find((each) =>
    rivals.every((rival) => folderOfEntry(rival) !== each && rival.project?.name !== entry.project?.name),
  );
  if (!folder) throw new ConflictError('The catalog has another lesson of that name.');
  return isFolder && folder === top ? entry : { ...entry, folder };
}

/** Commits these paths and nothing else that may be staged. Null if they have not changed. */
async function commitPaths(host: Host, folder: string, paths: string[], message: string): Promise<string | null> {
  const run = (...args: string[]): Promise<ToolResult> =>
    runTool(gitEnv(host.env), 'git', ['--literal-pathspecs', ...args], { cwd: folder });
  const git = async (...args: string[]): Promise<string> => {
    const { ok, stdout, reason } = await run(...args);
    if (ok) return stdout;
    throw new SkillmineError(`The catalog is written, but git could not commit it: ${reason}`);
  };

  const top = findRepository(folder)?.root;
  if (!top || (top === host.home && folder !== top)) await git('init', '--quiet');
  const tracked = (await git('ls-files', '-z', '--', ...paths)).split('\0');
  const known = paths.filter((path) => tracked.includes(path) || existsSync(join(folder, path)));
  await git('add', '--all', '--', ...known);
  const staged = (await git('diff', '--cached', '--name-only', '--no-renames', '--relative', '-z', '--', ...known))
    .split('\0')
    .filter(Boolean);
  if (staged.length === 0) return null;
  // Without an address of the user's choosing, git would make one from this machine's names.
  const isNamed = (await run('config', 'user.email')).ok;
  await git(...(isNamed ? [] : STAND_IN), 'commit', '--quiet', '--message', message, '--', ...staged);
  return git('rev-parse', 'HEAD');
}
