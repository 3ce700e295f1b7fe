// The guided path: repeats, mine, review, connect, service. A command ends by naming a step that is still to do.

import { existsSync } from 'node:fs';
import { isConnected } from '../agents/connect/wired.js';
import type { Workspace } from '../core/workspace.js';
import { type CandidateCounts, countCandidates } from '../store/candidates.js';
import { isLocked } from '../store/lock.js';
import { getMeta } from '../store/meta.js';
import { withStore } from '../store/open.js';
import { plural } from '../text/cut.js';
import { print } from './output.js';

type Progress = CandidateCounts & { hasMined: boolean };

/** Each gives its advice, or false if there is nothing to do. */
const STEPS = {
  mine: ({ hasMined }) => !hasMined && '"skillmine" mines your history for lessons, with a model if you agree.',
  review: ({ pending }) =>
    pending > 0 &&
    `"skillmine review" decides on the ${plural(pending, 'lesson')} in the queue, or "skillmine ui" in a browser.`,
  connect: (_, workspace) =>
    needsConnecting(workspace) &&
    '"skillmine connect" lets your agents recall lessons and obey checks. With the plugin, go on to "skillmine service install".',
  service: (_, { paths }) =>
    !isLocked(paths, 'daemon') && '"skillmine service install" keeps mining in the background.',
  report: ({ installed }) => installed > 0 && 'after some more sessions, "skillmine report" shows which lessons hold.',
} satisfies Record<string, (progress: Progress, workspace: Workspace) => string | false>;

export type Step = keyof typeof STEPS;

export const AFTER_INSTALL: Step[] = ['connect', 'review', 'service', 'report'];

/** Names the first of these steps that is still to do. Call it only where stdout is text for a person. */
export async function printNext(workspace: Workspace, steps = Object.keys(STEPS) as Step[]): Promise<void> {
  const progress = await withStore(workspace, (store) => ({
    ...countCandidates(store),
    hasMined: getMeta(store, 'last_pass') !== undefined,
  }));
  const advice = steps.map((step) => STEPS[step](progress, workspace)).find(Boolean);
  if (advice) print(`Next: ${advice}`);
}

function needsConnecting(workspace: Workspace): boolean {
  const agents = workspace.agents.filter(({ connector }) => connector);
  const isAnyFound = agents.some(({ install }) => install && existsSync(install.home(workspace.host)));
  return isAnyFound && !agents.some((agent) => isConnected(workspace, agent));
}
