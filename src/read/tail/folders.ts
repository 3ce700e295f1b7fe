import { dirname, posix } from 'node:path';
import type { ToolCalled } from '../../core/event.js';
import type { Project } from '../../core/moment.js';
import type { Exclusions } from '../project/exclusions.js';
import { identifyProject } from '../project/identify.js';
import { isInside, plainPath } from '../project/paths.js';

export interface Folder {
  project: Project;
  /** It is kept out, or may be. */
  excluded: boolean;
  /** The folder that would have to be read, to tell. */
  unreadable: string | undefined;
}

export type FolderLookup = (cwd: string, remote: string, transcript: string) => Folder;

/** Looks each working folder up once. */
export function createFolderLookup(exclusions: Exclusions, home: string): FolderLookup {
  const folders = new Map<string, Folder>();
  return (cwd, remote, transcript) => {
    // A transcript that names no working folder is judged by where it lies.
    const key = cwd ? `${cwd}\0${remote}` : dirname(transcript);
    const known = folders.get(key);
    if (known) return known;
    const project = identifyProject(cwd, home, remote);
    const [path, id] = [cwd || key, project.id];
    const folder = { project, excluded: exclusions.covers(path, id), unreadable: exclusions.findUnreadable(path, id) };
    folders.set(key, folder);
    return folder;
  };
}

const CHANGES_FOLDER = /(?:^|[\s;&(])(?:cd|pushd|-C)\s+(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g;

/** The folders outside the session's own that a call runs in, or edits files in. */
export function foldersVisited({ folder, command, edit }: ToolCalled, cwd: string, home: string): string[] {
  const entered = command && /cd |pushd |-C /.test(command) ? [...command.matchAll(CHANGES_FOLDER)] : [];
  if (!edit && entered.length === 0 && (!folder || folder === cwd)) return [];
  const own = plainPath(cwd);
  const named = [
    ...(folder ? [folder] : []),
    ...entered.map(([, a, b, c]) => a ?? b ?? c ?? ''),
    ...(edit?.files ?? []).map((file) => posix.dirname(plainPath(file))),
  ];
  return named
    .map((path) => path.replace(/^~(?=\/|$)/, () => home))
    .map((path) => plainPath(/^(?:[/\\]|[a-z]:)/i.test(path) ? path : `${own}/${path}`))
    .filter((path) => !isInside(path, own));
}
