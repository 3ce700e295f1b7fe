// Every command says that text was lost with the index, until a person has seen it.

import { describeLoss, markLossSeen } from '../store/losses.js';
import { isPersonPresent } from './confirm.js';
import { warn } from './output.js';
import { openWithoutConfig } from './workspace.js';

let shown: string[] = [];

/** For a command that lists the loss among its own problems. */
export function noteLossShown(problems: string[]): void {
  shown = problems;
}

export function tellOfLoss(): void {
  const { host, paths } = openWithoutConfig();
  const loss = describeLoss(paths);
  if (!loss) return;
  if (!shown.includes(loss)) warn(loss);
  if (isPersonPresent(host) && process.stdout.isTTY) markLossSeen(paths);
}
