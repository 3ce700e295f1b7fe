// Sends one batch, and when it fails, works out whether the backend or the prompt is at fault.

import type { Draft } from '../../state/generated/draft.js';
import type { Mined } from '../core/candidate.js';
import { OWN_PROMPT_MARK } from '../core/moment.js';
import type { Theme } from '../core/theme.js';
import { withTheme } from '../find/themes/tie.js';
import { joinThemes, judgeTheme } from '../find/themes/verdicts.js';
import { recordCall } from '../store/ledger.js';
import { withContext } from './admission.js';
import { ask } from './backends/ask.js';
import type { Gate, Sent } from './backends/gate.js';
import type { Destination } from './backends/routes.js';
import { markDoubts } from './doubt.js';
import { themeLabel } from './layout.js';
import type { Batch } from './pack.js';
import { ledgerIdsOf } from './pack.js';
import { faultInDrafts, parseReply, REPLY_SCHEMA } from './reply.js';
import { type Admitted, admitDrafts } from './score/admit.js';

const MAY_BE_THE_PROMPT = ['other', 'timeout', 'too_long', 'invalid_reply'];
const PROBE = `[${OWN_PROMPT_MARK}]\nThis is a check that the backend works. There are no excerpts. Reply with {"candidates":[]}.`;

interface BatchContext {
  gate: Gate;
  destination: Destination;
  instructions: string;
  /** The backend has answered in this pass, and has not failed much since. */
  trusted: boolean;
}

export type BatchResult =
  | ({ status: 'mined' } & Admitted)
  | Extract<Sent, { status: 'stopped' | 'withheld' }>
  /** `blamed`: the backend works, so the moments are suspect. `down`: it may not. */
  | { status: 'blamed' | 'down'; message: string };

export async function mineBatch(batch: Batch, context: BatchContext): Promise<BatchResult> {
  const { moments, themes, input, material } = batch;
  const { gate, destination, instructions } = context;
  const {
    store,
    redact,
    workspace: { config, host },
  } = gate;
  const common = { instructions, schema: REPLY_SCHEMA, parse: (reply: string) => parseReply(reply, redact) };
  let admitted: Admitted = { created: 0, merged: 0 };
  const asked = await ask(
    destination,
    {
      ...common,
      purpose: 'mine',
      explain: faultInDrafts,
      input,
      material,
      moments: ledgerIdsOf(batch),
      once: moments.length > 1 && moments.some((moment) => moment.suspectAmong !== null),
      accept({ drafts, dismissed }) {
        const named = (labels: string[] = []): Theme[] =>
          themes.filter((_, at) => labels.includes(themeLabel(at))).map(({ theme }) => theme);
        const tie = (candidate: Mined, draft: Draft): Mined => named(draft.themes).reduce(withTheme, candidate);
        admitted = admitDrafts(store, config, {
          tie,
          ...withContext(store, drafts, moments, redact),
          backend: destination.backend.name,
          now: host.now(),
          vet: (drafted) => markDoubts(drafted, config),
        });
        const written = drafts.map((draft) => named(draft.themes).map(({ id }) => id));
        for (const { id } of named(dismissed))
          if (!written.flat().includes(id)) judgeTheme(store, id, 'dismissed', 'model');
        // Themes that share their only lesson are one theme.
        for (const ids of written)
          if (!written.some((other) => other !== ids && other.some((id) => ids.includes(id)))) joinThemes(store, ids);
      },
    },
    gate,
  );
  if (asked.status === 'ok') return { status: 'mined', ...admitted };
  if (asked.status !== 'failed') return asked;

  const { call } = asked;
  const { kind, message } = call.error;
  if (!MAY_BE_THE_PROMPT.includes(kind) || gate.signal?.aborted) return { status: 'down', message };
  // One failure proves nothing. On a second, an empty prompt tells an outage from a bad moment. A moment is
  // never blamed on its own without that proof, since that leads to setting it aside.
  const evident = moments.length > 1 && (context.trusted || kind === 'too_long');
  if (!evident) {
    if (!moments.some((moment) => moment.failures > 0)) return { status: 'down', message };
    const probe = await ask(
      destination,
      { ...common, purpose: 'probe', input: PROBE, material: [], moments: [], once: true, accept: () => undefined },
      gate,
    );
    if (probe.status !== 'ok') return { status: 'down', message };
  }
  // The message is on record already, unless `forget` has erased it since.
  recordCall(store, { ...call, error: { ...call.error, message: '', blames_input: true } });
  return { status: 'blamed', message };
}
