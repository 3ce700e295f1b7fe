import { existsSync, lstatSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { shippedPath } from '../config/paths.js';
import { SkillmineError } from '../core/errors.js';
import type { Host } from '../core/host.js';
import { runTool } from '../core/system/run.js';
import type { Paths } from '../core/workspace.js';
import { removeEmptyFolders } from '../store/changes.js';
import { logPath } from './loop/log.js';
import { becomesFree } from './stop.js';

const EXTENSION_ID = 'skillmine.skillmine';

/** False if VS Code is not here, or does not have the extension. */
export async function removeExtension({ env }: Host): Promise<boolean> {
  const { stdout } = await runTool(env, 'code', ['--list-extensions']);
  if (!stdout.split(/\s+/).includes(EXTENSION_ID)) return false;
  const { ok, reason } = await runTool(env, 'code', ['--uninstall-extension', EXTENSION_ID]);
  if (!ok) throw new SkillmineError(`The VS Code extension could not be removed: ${reason}`);
  return true;
}

/** Removes the link that install.sh made, if it is this copy's. Returns its path. */
export function removeCommandLink(host: Host): string | null {
  const link = join(host.home, '.local', 'bin', 'skillmine');
  const isOwn =
    lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() &&
    readlinkSync(link) === shippedPath('dist', 'cli.js');
  if (isOwn) rmSync(link);
  return isOwn ? link : null;
}

/** Removes skillmine's own entries by name, since SKILLMINE_HOME may be a folder that holds other things too. */
export async function purgeState(paths: Paths): Promise<void> {
  if (!(await becomesFree(paths, ['daemon', 'miner'])))
    throw new SkillmineError('A loop or a pass is still running, so the state was kept. Stop it, and try again.');
  const owned = ['index.db', 'miner.lock', 'candidates.jsonl', 'consent.json'].some((name) =>
    existsSync(join(paths.state, name)),
  );
  const entries = existsSync(paths.home) ? readdirSync(paths.home) : [];
  if (!owned && entries.some((name) => name !== 'config.json')) {
    throw new SkillmineError(`${paths.home} does not look like skillmine's folder, so nothing in it was removed.`);
  }
  const log = logPath(paths);
  for (const path of [paths.state, paths.config, log, `${log}.1`]) rmSync(path, { recursive: true, force: true });
  removeEmptyFolders([paths.logs, paths.home]);
}
