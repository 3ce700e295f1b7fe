import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import type { Alias } from '../../../state/generated/alias.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Project } from '../../core/moment.js';
import { lastPart, parentsOf, pathKey, plainPath } from './paths.js';

export interface KnownProject {
  id: string;
  name: string;
  aliases: Alias[];
}

/** The projects, by all that they have been known by. */
export class Projects {
  private readonly aliases = new Map<string, Alias>();
  private readonly members = new Map<string, Set<Alias>>();
  private hasPins = false;

  constructor(lines: Iterable<Alias>) {
    for (const line of lines) this.add(line);
  }

  add(alias: Alias): void {
    const key = keyOf(alias.kind, alias.value);
    const earlier = this.aliases.get(key);
    if (earlier) this.members.get(earlier.project)?.delete(earlier);
    this.aliases.set(key, alias);
    this.members.set(alias.project, (this.members.get(alias.project) ?? new Set()).add(alias));
    this.hasPins ||= alias.by === 'user';
  }

  find(kind: Alias['kind'], value: string): Alias | undefined {
    return this.aliases.get(keyOf(kind, value));
  }

  /** The lasting id behind what `identifyProject` gave, now or at any earlier time. An unknown project keeps that. */
  idOf({ id, path }: Project): string {
    const known = this.pinned(path)?.project ?? (this.members.get(id)?.size ? id : undefined);
    return known ?? (this.find('remote', id) ?? this.find('folder', id) ?? this.find('folder', path))?.project ?? id;
  }

  /** The user's word on this folder, or on one above it. */
  pinned(path: string): Alias | undefined {
    return this.hasPins ? this.around(path).find(({ by }) => by === 'user') : undefined;
  }

  /** The known folders that hold this one, the nearest first. It may be among them. */
  around(path: string): Alias[] {
    return [plainPath(path), ...parentsOf(plainPath(path))].flatMap((folder) => this.find('folder', folder) ?? []);
  }

  aliasesOf(id: string, kind?: Alias['kind']): Alias[] {
    return [...(this.members.get(id) ?? [])].filter((alias) => !kind || alias.kind === kind);
  }

  list(): KnownProject[] {
    return [...this.members].flatMap(([id, { size }]) =>
      size > 0 ? { id, name: lastPart(id), aliases: this.aliasesOf(id) } : [],
    );
  }
}

function keyOf(kind: Alias['kind'], value: string): string {
  return `${kind} ${kind === 'folder' ? pathKey(value) : value}`;
}

/** The lasting id of the project that a lesson is limited to, or '' if it holds everywhere. */
export function partitionOf(projects: Projects, { scope, project_id: id, project_path: path }: Lesson): string {
  return scope === 'global' ? '' : projects.idOf({ id, path });
}

export function clonesOf(projects: Projects, id: string): string[] {
  return projects.aliasesOf(id, 'folder').flatMap(({ main, value }) => (main && existsSync(value) ? value : []));
}

/** A lesson's record names the folder that its project had then. If that is gone, this gives it the present one's paths. */
export function relocate(projects: Projects, lesson: Lesson): Lesson {
  const { project_id: id, project_path: old, targets } = lesson;
  if (!old || existsSync(old)) return lesson;
  const moved = clonesOf(projects, projects.idOf({ id, path: old })).map((folder): Lesson => {
    const move = (path: string): string =>
      `${path}${sep}`.startsWith(old + sep) ? folder + path.slice(old.length) : path;
    return {
      ...lesson,
      project_path: folder,
      targets: targets.map((each) => ({ ...each, root: move(each.root), path: move(each.path) })),
    };
  });
  // Of several clones, the one that holds its files is the one that was moved.
  const present = (each: Lesson): number => each.targets.filter(({ path }) => existsSync(path)).length;
  return moved.sort((a, b) => present(b) - present(a))[0] ?? lesson;
}
