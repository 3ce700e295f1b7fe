// Erases what the settings have switched off. erased.json remembers which of them have been carried out, outside
// the index, which may be lost: to erase a second time would delete a corrupt index that was set aside meanwhile.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../core/digest.js';
import { asList, asObject } from '../../core/json.js';
import { readJson } from '../../core/system/files.js';
import type { Workspace } from '../../core/workspace.js';
import { exclusionsOf } from '../../read/project/known.js';
import { createRedactor } from '../../text/redact/redact.js';
import { rewindCursors } from '../cursors.js';
import { erase } from '../erase.js';
import { ERASED_FILE, replaceDurably } from '../files.js';
import type { Store } from '../store.js';
import { type Erasure, erasureOfSettings, sourcesSwitchedOff } from './erasure.js';
import { coversAnyRow } from './rows.js';

const SECRETS = 'redact_secrets';

/** The settings that keep text out, as digests, since a pattern may spell out a secret. */
interface Switches {
  v: 1;
  off: string[];
  /** Empty if all folders are read. */
  scope: string[];
}

const DEFAULTS: Switches = { v: 1, off: [SECRETS], scope: [] };

/** If it is cut off, the next pass starts it again. */
export function eraseSwitchedOff(store: Store, workspace: Workspace): void {
  const path = join(store.paths.state, ERASED_FILE);
  const saved = asObject(existsSync(path) ? readJson(path) : DEFAULTS);
  const [off, scope] = [asList(saved.off), asList(saved.scope)];
  const now = switchesOf(workspace);
  if (JSON.stringify(saved) === JSON.stringify(now)) return;
  const isNarrower =
    now.scope.length > 0 && (scope.length === 0 || scope.some((each) => !now.scope.includes(`${each}`)));
  if (isNarrower || now.off.some((each) => !off.includes(each))) {
    const { config } = workspace;
    const redact = createRedactor({ ...config, redact_secrets: config.redact_secrets && !off.includes(SECRETS) });
    eraseAndRewind(store, erasureOfSettings(workspace, redact));
  }
  store.write(() => replaceDurably(path, JSON.stringify(now)));
}

/** A folder may turn out to be excluded long after it was read: as a worktree, or once it can be read. */
export function eraseNewlyExcluded(store: Store, workspace: Workspace): void {
  const erasure = erasureOfSettings(workspace);
  if (exclusionsOf(workspace).isActive && coversAnyRow(store, erasure)) eraseAndRewind(store, erasure);
}

function eraseAndRewind(store: Store, erasure: Erasure): void {
  store.write(() => {
    erase(store, erasure);
    // A cursor remembers the words of its file's last task.
    rewindCursors(store);
  });
  store.scrub();
}

function switchesOf(workspace: Workspace): Switches {
  const { config } = workspace;
  return {
    v: 1,
    off: [
      ...(config.redact_secrets ? [SECRETS] : []),
      ...(config.prompt_history ? [] : ['prompt_history']),
      ...sourcesSwitchedOff(workspace),
      ...config.exclude_projects.map((entry) => digest('exclude', entry)),
      ...config.redact_patterns.map((pattern) => digest('redact', pattern)),
    ],
    scope: config.scope === 'all' ? [] : [config.scope].flat().map((entry) => digest(entry)),
  };
}
