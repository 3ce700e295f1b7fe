// One pass of the loop, as run/loop/pass-process.ts starts it.

import { messageOf } from '../core/errors.js';
import type { PassMessage } from '../run/loop/pass-process.js';
import { runPass } from '../run/pass/pass.js';
import { abortWithLoop } from './signals.js';
import { openWorkspace } from './workspace.js';

const send = (message: PassMessage, then?: () => void): void => void process.send?.(message, () => then?.());

async function pass(): Promise<PassMessage> {
  const signal = abortWithLoop();
  const summary = await runPass(openWorkspace(), {
    unattended: true,
    readOnly: process.argv[2] === 'read',
    signal,
    onNotice: (notice) => send({ notice }),
  });
  return { summary };
}

pass()
  .catch((error: unknown) => ({ error: messageOf(error) }))
  .then((end) => send(end, () => process.exit(0)));
