import { existsSync } from 'node:fs';
import type { Config } from '../../../../state/generated/config.js';
import { vanishedConfig } from '../../../config/load.js';
import { digest } from '../../../core/digest.js';
import type { Workspace } from '../../../core/workspace.js';
import { READER_VERSION } from '../../../read/tail/cursor.js';
import { rewindCursors } from '../../../store/cursors.js';
import { dropOutdated, outdateFindings } from '../../../store/findings.js';
import { getMeta, setMeta } from '../../../store/meta.js';
import type { Store } from '../../../store/store.js';

/** Stands for the settings while all is being read again, so that an interrupted change is never taken as done. */
const CHANGING = 'changing';

/** Nobody watches the loop, so it does not go on without a config that an earlier pass had. */
export function requireConfig(store: Store, { paths }: Workspace, isUnattended: boolean): void {
  const [had, has] = [getMeta(store, 'had_config') ?? false, existsSync(paths.config)];
  if (had && !has && isUnattended) throw vanishedConfig(paths);
  if (had !== has) store.write(() => setMeta(store, 'had_config', has));
}

/** Under other settings, all is read again. True if they have changed. */
export function applySettings(store: Store, workspace: Workspace, full: boolean): boolean {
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

export function finishSettings(store: Store, config: Config): void {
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
