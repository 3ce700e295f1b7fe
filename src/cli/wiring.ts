// What `connect` and `disconnect` share.
import { agents } from '../../adapters/index.js';
import type { Program } from '../agents/connect/command.js';
import type { Wiring } from '../agents/connect/connect.js';
import { shippedPath } from '../config/package-root.js';
import { pathsFor } from '../config/paths.js';
import { lastingNode } from '../core/system/node.js';
import type { Workspace } from '../core/workspace.js';
import { print, printJson, warn } from './output.js';
import { processHost } from './workspace.js';

export const AGENTS_ARGUMENT = agents.flatMap(({ name, connector }) => (connector ? name : [])).join(', ');

export function wiringSetting(): Pick<Workspace, 'host' | 'paths' | 'agents'> {
  const host = processHost();
  return { host, paths: pathsFor(host), agents };
}

export function thisProgram(): Program {
  return { node: lastingNode(process.execPath), script: shippedPath('dist', 'cli.js'), platform: process.platform };
}

/** Sets the exit status to 1 if any agent had a problem. */
export function printWirings(wirings: Wiring[], verb: 'connected' | 'disconnected', json = false): void {
  if (json) printJson(wirings);
  for (const { title, changed, kept, notice, problem } of wirings) {
    if (problem) {
      warn(`skillmine: ${title} was not ${verb}. ${problem}`);
      process.exitCode = 1;
    } else if (!json) {
      const lines = [
        ...changed,
        ...kept.map((path) => `Left alone, since it is not as skillmine wrote it: ${path}`),
        ...(notice ? [notice] : []),
      ];
      print([`${title} is ${changed.length > 0 ? 'now' : 'already'} ${verb}.`, ...lines].join('\n  '));
    }
  }
}
