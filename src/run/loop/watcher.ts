// File events are hints that it is worth reading now. Every scheduled pass checks all files anyway.

import { existsSync, type Stats } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { messageOf } from '../../core/errors.js';
import { DAY_MS } from '../../core/time.js';
import type { Source } from '../../read/tail/discover.js';
import type { Log } from './log.js';

/** Deep enough for Codex's year, month and day. */
const DEPTH = 3;
/** Watches and descriptors are scarce, and shared with the user's editor. */
const MAX_FOLDERS = 128;
const MAX_FOLDERS_WITH_NEW = 2 * MAX_FOLDERS;
const ACTIVE_FOR_MS = 45 * DAY_MS;

export class Watcher {
  private watcher: FSWatcher | null = null;
  private watched = '';
  private since = 0;

  constructor(
    private readonly onChange: () => void,
    private readonly log: Log,
  ) {}

  /** Starts again when a root has come or gone, and daily, so that the watches move to where the work is. */
  async follow(sources: Source[], now: number): Promise<void> {
    const present = sources.flatMap(({ roots }) => roots).filter((root) => existsSync(root));
    const changed = present.join('\0') !== this.watched;
    if (!changed && now - this.since < DAY_MS) return;
    if (changed && this.since > 0) this.onChange();
    this.watched = present.join('\0');
    this.since = now;
    await this.close();
    if (present.length === 0) return;

    const options = {
      ignoreInitial: true,
      depth: DEPTH,
      ignorePermissionErrors: true,
      ignored: folderFilter(sources, now),
    };
    const watcher = watch(present, options);
    this.watcher = watcher;
    // A folder's watch reports its files too, so no file needs one of its own. Those events come as "raw".
    watcher.on('raw', this.onChange).on('addDir', this.onChange);
    watcher.on('error', (error) => {
      if (this.watcher !== watcher) return;
      this.log(`Cannot watch for changes (${messageOf(error)}). Transcripts are still read at every scheduled pass.`);
      void this.close();
    });
  }

  async close(): Promise<void> {
    const { watcher } = this;
    this.watcher = null;
    // Closing drops the listeners, and a scan that is under way may still report an error.
    const closed = watcher?.close();
    watcher?.on('error', () => undefined);
    await closed;
  }
}

function folderFilter(sources: Source[], start: number): (path: string, stats?: Stats) => boolean {
  const roots = sources.flatMap((source) => source.roots);
  const chosen = new Set(roots);
  return (path, stats) => {
    if (!stats || chosen.has(path)) return false;
    if (!stats.isDirectory() || !sources.some((source) => mayHoldTranscripts(source, path))) return true;
    const isActive = roots.includes(dirname(path)) || stats.mtimeMs > start - ACTIVE_FOR_MS;
    if (isActive && chosen.size < (stats.mtimeMs > start ? MAX_FOLDERS_WITH_NEW : MAX_FOLDERS)) chosen.add(path);
    return !chosen.has(path);
  };
}

function mayHoldTranscripts({ roots, adapter: { layout = ['**'] } }: Source, folder: string): boolean {
  const fits = (name: string, depth: number): boolean =>
    layout.slice(0, depth + 1).includes('**') || layout[depth] === '*' || layout[depth] === name;
  return roots.some((root) => folder.startsWith(root + sep) && relative(root, folder).split(sep).every(fits));
}
