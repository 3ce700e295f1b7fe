// Sends one batch, and when it fails, works out whether the backend or the prompt is at fault.

import type { Config } from '../../state/generated/config.js';
import { ask, type CallerContext } from '../backends/ask.js';
import type { Backend } from '../backends/backend.js';
import { OWN_PROMPT_MARK } from '../model/moment.js';
import { type Admitted, admitDrafts } from '../score/admit.js';
import { recordCall } from '../store/ledger.js';
import { withContext } from './admission.js';
import { markDoubts } from './doubt.js';
import type { Batch } from './pack.js';
import { faultInDrafts, parseDrafts, REPLY_SCHEMA } from './reply.js';

const MAY_BE_THE_PROMPT = ['other', 'timeout', 'too_long', 'invalid_reply'];
const PROBE = `[${OWN_PROMPT_MARK}]\nThis is a check that the backend works. There are no excerpts. Reply with {"candidates":[]}.`;

interface BatchContext extends CallerContext {
  config: Config;
  instructions: string;
  backend: Backend;
  /** The backend has answered in this pass, and has not failed much since. */
  trusted: boolean;
}

export type BatchResult =
  | ({ status: 'mined' } & Admitted)
  | { status: 'stopped'; limit: string }
  /** `blamed`: the backend works, so the moments are suspect. `down`: it may not. */
  | { status: 'blamed' | 'down'; message: string };

export async function mineBatch({ moments, input }: Batch, context: BatchContext): Promise<BatchResult> {
  const { store, config, backend, instructions, redact } = context;
  const common = { instructions, schema: REPLY_SCHEMA, parse: (reply: string) => parseDrafts(reply, redact) };
  let admitted: Admitted = { created: 0, merged: 0 };
  const asked = await ask(
    backend,
    {
      ...common,
      purpose: 'mine',
      explain: faultInDrafts,
      input,
      moments: moments.map((moment) => moment.id),
      once: moments.length > 1 && moments.some((moment) => moment.suspectAmong !== null),
      accept(drafts) {
        admitted = admitDrafts(store, config, {
          ...withContext(store, drafts, moments, redact),
          backend: backend.name,
          now: context.now(),
          vet: (drafted) => markDoubts(drafted, config),
        });
      },
    },
    context,
  );
  if (asked.status === 'ok') return { status: 'mined', ...admitted };
  if (asked.status === 'stopped') return asked;

  const { call } = asked;
  const { kind, message } = call.error;
  if (!MAY_BE_THE_PROMPT.includes(kind) || context.signal?.aborted) return { status: 'down', message };
  // One failure proves nothing. On a second, an empty prompt tells an outage from a bad moment. A moment is
  // never blamed on its own without that proof, since that leads to setting it aside.
  const evident = moments.length > 1 && (context.trusted || kind === 'too_long');
  if (!evident) {
    if (!moments.some((moment) => moment.failures > 0)) return { status: 'down', message };
    const probe = await ask(
      backend,
      { ...common, purpose: 'probe', input: PROBE, moments: [], once: true, accept: () => undefined },
      context,
    );
    if (probe.status !== 'ok') return { status: 'down', message };
  }
  recordCall(store, { ...call, error: { ...call.error, blames_input: true } });
  return { status: 'blamed', message };
}
