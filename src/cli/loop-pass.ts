// One pass of the loop, as run/loop/pass-process.ts starts it.

import { messageOf } from '../core/errors.js';
import type { PassMessage } from '../run/loop/pass-process.js';
import { runPass } from '../run/pass/pass.js';
import { abortOnSignals } from './signals.js';
import { openWorkspace } from './workspace.js';

const stopped = new AbortController();
const send = (message: PassMessage, then?: () => void): void => void process.send?.(message, () => then?.());

async function pass(): Promise<PassMessage> {
  const summary = await runPass(openWorkspace(), {
    unattended: true,
    readOnly: process.argv[2] === 'read',
    signal: AbortSignal.any([stopped.signal, abortOnSignals()]),
    onNotice: (notice) => send({ notice }),
  });
  return { summary };
}

process.on('message', (message) => message === 'stop' && stopped.abort());
// The loop was killed. Leaving at once frees the lock and ends the model processes.
process.on('disconnect', () => process.exit(1));
if (!process.connected) process.exit(1);
pass()
  .catch((error: unknown) => ({ error: messageOf(error) }))
  .then((end) => send(end, () => process.exit(0)));
