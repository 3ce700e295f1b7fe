import type { Config } from '../../state/generated/config.js';
import type { Agent } from '../core/agent.js';
import { UsageError } from '../core/errors.js';
import { nearestOf } from './faults.js';

/** An entry of `install_targets` that is a folder, and not an agent's name. */
export const FOLDER = /[/\\]|^~$/;

export function checkTargets(agents: readonly Agent[], { install_targets: targets }: Config): void {
  if (targets === 'auto') return;
  const names = agents.filter((agent) => agent.install).map((agent) => agent.name);
  const unknown = targets.find((target) => !FOLDER.test(target) && !names.includes(target));
  if (unknown === undefined) return;
  throw new UsageError(
    `config key "install_targets": "${unknown}" is neither a folder nor an agent. Did you mean "${nearestOf(unknown, names)}"?`,
  );
}
