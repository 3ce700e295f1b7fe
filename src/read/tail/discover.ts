import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import type { Config } from '../../../state/generated/config.js';
import type { Adapter } from '../../core/adapter.js';
import type { Agent } from '../../core/agent.js';
import { codeOf, messageOf, UsageError } from '../../core/errors.js';
import type { Host } from '../../core/host.js';
import type { TranscriptFile } from './cursor.js';

export interface Source {
  adapter: Adapter;
  roots: string[];
}

export interface Listing {
  files: TranscriptFile[];
  /** Folders and files that exist and cannot be read. */
  problems: string[];
}

export function chooseSources(agents: readonly Agent[], host: Host, config: Config): Source[] {
  const adapters = agents.flatMap((agent) => agent.source ?? []);
  const { sources } = config;
  const names = adapters.map((adapter) => adapter.name);
  const unknown = sources === 'auto' ? undefined : sources.find((name) => !names.includes(name));
  if (unknown) throw new UsageError(`config key "sources": "${unknown}" is not one of ${names.join(', ')}`);
  // Naming a folder of canonical JSONL is enough to have it read.
  return adapters
    .filter(({ name }) => sources === 'auto' || sources.includes(name) || name === 'jsonl_dir')
    .map((adapter) => ({ adapter, roots: adapter.roots(host, config) }))
    .filter((source) => source.roots.length > 0);
}

/** `stateHome` is never entered: skillmine's journals are JSONL too. */
export function listTranscripts(sources: Source[], stateHome: string): Listing {
  const listing: Listing = { files: [], problems: [] };
  const entered = new Set<string>();
  const attempt = (path: string, action: () => void): void => {
    try {
      action();
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') listing.problems.push(`Cannot read ${path}: ${messageOf(error)}.`);
    }
  };
  const add = (adapter: Adapter, path: string): void => {
    const stats = statSync(path);
    if (!stats.isFile()) return;
    const file = { agent: adapter.name, path, size: stats.size, modified: stats.mtimeMs, inode: stats.ino };
    listing.files.push(adapter.mutable ? asMutable(file, adapter.mutable.sidecar) : file);
  };

  const walk = (adapter: Adapter, folder: string, real: string, layout: readonly string[]): void => {
    if (entered.has(real)) return;
    entered.add(real);
    const step = layout[0];
    const below = step === '**' ? layout : layout.slice(1);
    const holdsFiles = step === '**' || step === undefined;
    const entries = readdirSync(folder, { withFileTypes: true });
    for (const entry of entries) {
      const path = folder + sep + entry.name;
      const enters = step === '**' || step === '*' || step === entry.name;
      attempt(path, () => {
        if (enters && entry.isDirectory()) walk(adapter, path, real + sep + entry.name, below);
        else if (enters && entry.isSymbolicLink() && statSync(path).isDirectory())
          walk(adapter, path, realpathSync(path), below);
        else if (holdsFiles && adapter.isTranscript(entry.name) && !hasPlainTwin(entry, entries)) add(adapter, path);
      });
    }
  };

  const search = (adapter: Adapter, root: string): void => {
    const stats = statSync(root, { throwIfNoEntry: false });
    if (!stats) return;
    if (adapter.mutable && stats.isFile()) {
      // A database that is named outright may lie in a folder that was searched too.
      if (!listing.files.some(({ path }) => path === root)) add(adapter, root);
      return;
    }
    walk(adapter, root, realpathSync(root), adapter.layout ?? ['**']);
    const problem = adapter.checkRoot?.(root);
    if (problem) listing.problems.push(problem);
  };

  attempt(stateHome, () => entered.add(`${realpathSync(stateHome)}${sep}state`));
  for (const { adapter, roots } of sources) {
    for (const root of roots) attempt(root, () => search(adapter, root));
  }
  return listing;
}

function asMutable(file: TranscriptFile, sidecar: string | undefined): TranscriptFile {
  // SQLite keeps its side files by the real file, not by a link to it. Merely opening one makes an empty log.
  const side = sidecar ? statSync(realpathSync(file.path) + sidecar, { throwIfNoEntry: false }) : undefined;
  if (!side?.size) return { ...file, mutable: true };
  return { ...file, mutable: true, size: file.size + side.size, modified: Math.max(file.modified, side.mtimeMs) };
}

/** Resuming a compressed rollout expands it. While both files exist, the plain one is the newer. */
function hasPlainTwin(entry: Dirent, siblings: Dirent[]): boolean {
  return entry.name.endsWith('.zst') && siblings.some((sibling) => `${sibling.name}.zst` === entry.name);
}
