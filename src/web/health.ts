// Why nothing new may be arriving.

import type { Workspace } from '../core/workspace.js';
import { readStatus, type Status } from '../run/pass/status.js';
import { describeLoss, markLossSeen } from '../store/losses.js';
import type { Store } from '../store/store.js';

export interface Health extends Pick<Status, 'daemon' | 'problems'> {
  /** The one of the problems that the user can dismiss. */
  loss: string | null;
}

export async function readHealth({ paths }: Store, workspace: Workspace): Promise<Health> {
  const { daemon, problems } = await readStatus(workspace);
  return { daemon, problems, loss: describeLoss(paths) };
}

export function dismissLoss({ paths }: Store): null {
  markLossSeen(paths);
  return null;
}
