import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathsUnder } from '../../config/paths.js';
import type { Workspace } from '../../core/workspace.js';

/** Runs `work` with a state folder of its own, which is removed afterwards. */
export async function rehearse<T>(workspace: Workspace, work: (temporary: Workspace) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'skillmine-'));
  const { state, logs } = pathsUnder(folder);
  try {
    return await work({ ...workspace, paths: { ...workspace.paths, state, logs } });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
