// The reading half of a pass: from changed files to the backlog.
import { existsSync } from 'node:fs';
import type { Config } from '../../../../state/generated/config.js';
import { findSources } from '../../../agents/sources.js';
import { vanishedConfig } from '../../../config/load.js';
import { digest } from '../../../core/digest.js';
import type { Workspace } from '../../../core/workspace.js';
import { updateSequences } from '../../../find/sequences/update.js';
import { citeNewSessions } from '../../../mine/rules/sequences.js';
import { applyLateFeedback } from '../../../mine/score/admit.js';
import { READER_VERSION, stampOf } from '../../../read/tail/cursor.js';
import { type Listing, listTranscripts } from '../../../read/tail/discover.js';
import { dropOldActions } from '../../../store/actions.js';
import { hasRevisedTasks, reopenMoments } from '../../../store/backlog.js';
import { deleteCursors, loadStamps, rewindCursors } from '../../../store/cursors.js';
import { eraseNewlyExcluded, eraseSwitchedOff } from '../../../store/erase/switched-off.js';
import { dropOutdated, outdateFindings } from '../../../store/findings.js';
import { recountSessions } from '../../../store/losses.js';
import { getMeta, setMeta } from '../../../store/meta.js';
import type { Store } from '../../../store/store.js';
import { type ReadOptions, readFiles } from './files.js';
import { unclearFolders, updateProjects } from './projects.js';
import { readPrompts } from './prompts.js';

export interface ReadSummary {
  /** The folders that were searched. */
  roots: string[];
  files: number;
  /** Files that were new or had changed. */
  changed: number;
  problems: string[];
}

/** Stands for the settings while all is being read again, so that an interrupted change is never taken as done. */
const CHANGING = 'changing';

export async function readSources(store: Store, workspace: Workspace, options: ReadOptions): Promise<ReadSummary> {
  const { config, paths } = workspace;
  const sources = findSources(workspace);
  const full = options.full === true || options.remine === true;
  if (full) store.write(() => reopenMoments(store, { mined: options.remine === true }));
  requireConfig(store, workspace, options.unattended === true);
  eraseSwitchedOff(store, workspace);
  const resettled = applySettings(store, workspace, full);

  const { files, problems } = listTranscripts(sources, paths.home);
  const changed = await readChanged(store, workspace, { files, problems }, options);
  await updateProjects(store, workspace);
  eraseNewlyExcluded(store, workspace);
  if (resettled && !options.signal?.aborted) finishSettings(store, config);
  problems.push(...unclearFolders(store, workspace).filter((each) => !problems.includes(each)));
  if (!options.signal?.aborted) problems.push(...readPrompts(store, workspace, sources, changed > 0));
  if (hasRevisedTasks(store)) applyLateFeedback(store);
  if (!options.signal?.aborted) recountSessions(store);
  if (store.rebuiltFrom)
    options.onNotice?.(
      `The index was corrupt. It was set aside as ${store.rebuiltFrom}, and rebuilt from the journals and transcripts.`,
    );
  if (config.max_calls_per_run > 0 && !options.readOnly) {
    await updateSequences(store, workspace, citeNewSessions, options.signal);
  }
  return { roots: sources.flatMap((source) => source.roots), files: files.length, changed, problems };
}

/** Adds to `problems`, and returns the number of files that were new or had changed. */
async function readChanged(
  store: Store,
  workspace: Workspace,
  { files, problems }: Listing,
  options: ReadOptions,
): Promise<number> {
  const stamps = loadStamps(store);
  // New paths go first, so that a renamed file finds its cursor before the file now at its old path replaces
  // it. Older files go before newer, so that copied history is credited to the session where it happened.
  const changed = files
    .filter((file) => stamps.get(file.path) !== stampOf(file))
    .sort((a, b) => Number(stamps.has(a.path)) - Number(stamps.has(b.path)) || a.modified - b.modified);
  if (changed.length > 0) problems.push(...(await readFiles(store, workspace, changed, options)));
  if (problems.length > 0 || options.signal?.aborted) return changed.length;

  for (const file of files) stamps.delete(file.path);
  if (changed.length + stamps.size === 0) return 0;
  store.write(() => {
    deleteCursors(store, [...stamps.keys()]);
    dropOldActions(store);
  });
  return changed.length;
}

/** Nobody watches the loop, so it does not go on without a config that an earlier pass had. */
function requireConfig(store: Store, { paths }: Workspace, isUnattended: boolean): void {
  const [had, has] = [getMeta(store, 'had_config') ?? false, existsSync(paths.config)];
  if (had && !has && isUnattended) throw vanishedConfig(paths);
  if (had !== has) store.write(() => setMeta(store, 'had_config', has));
}

/** Under other settings, all is read again. True if they have changed. */
function applySettings(store: Store, workspace: Workspace, full: boolean): boolean {
  const [before, now] = [getMeta(store, 'reading_settings'), digestSettings(workspace.config)];
  if (before === now && !full) return false;
  const changed = before !== undefined && before !== now;
  store.write(() => {
    rewindCursors(store);
    setMeta(store, 'reading_settings', changed ? CHANGING : now);
    if (changed) outdateFindings(store);
  });
  return changed;
}

function finishSettings(store: Store, config: Config): void {
  store.write(() => {
    dropOutdated(store);
    setMeta(store, 'reading_settings', digestSettings(config));
  });
  store.scrub();
}

function digestSettings(config: Config): string {
  const settings = [
    config.scope,
    config.exclude_projects,
    config.redact_secrets,
    config.redact_patterns,
    config.include_imported_codex_sessions,
    config.min_tool_calls,
    config.min_segment_chars,
  ];
  return digest(READER_VERSION, JSON.stringify(settings));
}
