// Which folders are read. A person with two accounts has two folders for one agent, and a variable names only one.

import { dirname, join, resolve } from 'node:path';
import { pathsUnder } from '../config/paths.js';
import { ifReadable } from '../core/errors.js';
import { listFolder } from '../core/system/files.js';
import type { Workspace } from '../core/workspace.js';
import { chooseSources, listTranscripts, type Source } from '../read/tail/discover.js';
import { readConnection } from '../store/connections.js';

export interface FoundSource extends Source {
  /** The agent's own folders, if it can have several. The first is the one that it would use now. */
  homes: string[];
}

/** Each source with all its folders: the one in use, those that the config names, and those that were connected. */
export function findSources({ agents, host, config, paths }: Workspace): FoundSource[] {
  return chooseSources(agents, host, config).map(({ adapter, roots }) => {
    if (!adapter.homes) return { adapter, roots, homes: [] };
    const { current, name, rootsIn } = adapter.homes;
    // A rehearsal has a state folder of its own, in which nothing is connected.
    const connected = ifReadable(() => readConnection(pathsUnder(paths.home), adapter.name).settings) ?? [];
    const named = [current(host), ...config[`${name}_dirs`], ...connected.map(({ path }) => dirname(path))];
    const homes = [...new Set(named.map((folder) => resolve(folder)))];
    return { adapter, homes, roots: [...roots, ...homes.slice(1).flatMap(rootsIn)] };
  });
}

/** Folders such as ~/.claude-work that hold transcripts which are not read. */
export function findUnread({ host, paths }: Workspace, { adapter, roots, homes }: FoundSource): string[] {
  if (!adapter.homes) return [];
  const { name, rootsIn } = adapter.homes;
  const startingWith = (parent: string, start: string): string[] =>
    listFolder(parent).flatMap((each) => (each.startsWith(start) ? join(parent, each) : []));
  const count = (among: string[]): number => listTranscripts([{ adapter, roots: among }], paths.home).files.length;
  // A folder is listed once, however many links lead to it.
  const read = count(roots);
  return [...startingWith(host.home, `.${name}`), ...startingWith(join(host.home, '.config'), name)].filter(
    (folder) => !homes.includes(folder) && count([...roots, ...rootsIn(folder)]) > read,
  );
}
