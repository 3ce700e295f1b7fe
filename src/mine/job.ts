// Sends one prompt for sorting or writing. When it fails, this works out whether the backend or the prompt is at fault.

import type { Draft } from '../../state/generated/draft.js';
import { type Moment, OWN_PROMPT_MARK } from '../core/moment.js';
import type { Attempts } from '../store/backlog.js';
import { recordCall } from '../store/ledger.js';
import type { Redact } from '../text/redact/redact.js';
import { ask } from './backends/ask.js';
import type { Gate, Sent } from './backends/gate.js';
import type { Destination } from './backends/routes.js';
import { admitEdits, type Shown } from './edit/admit.js';
import { draftsAmong, editsIn, entriesIn, faultInDrafts, type Reply, readReply } from './reply.js';
import { type Admission, type Admitted, admitDrafts } from './score/admit.js';

const MAY_BE_THE_PROMPT = ['other', 'timeout', 'too_long', 'invalid_reply'];
const PROBE = `[${OWN_PROMPT_MARK}]\nThis is a check that the backend works. There are no excerpts. Reply with {"candidates":[]}.`;

/** A turn, a moment or a theme, as the ledger knows it. */
export interface Item extends Attempts {
  id: string;
  /** Since when it has waited. */
  added: number;
}

export interface Job extends Shown, Pick<Admission, 'tie'> {
  purpose: 'sort' | 'mine';
  /** What it does, for people: "Sorting 300 turns". */
  title: string;
  instructions: string;
  schema: object;
  /** All that is paid for once it is answered. */
  items: Item[];
  /** What a draft may quote, as the model sees it. */
  moments: Moment[];
  /** How much of the prompt's room is used, 0 to 1. */
  fullness: number;
  /** Whether the reply answers it, though it holds no draft. */
  isAnswer?(reply: Reply): boolean;
  /** The items that a reply which was cut off did not reach. */
  unreached?(drafts: Draft[]): Item[];
  /** Saves all of the reply but its drafts. */
  accept?(reply: Reply, drafts: Draft[]): void;
}

export type JobResult =
  | ({ status: 'mined' } & Admitted)
  | Extract<Sent, { status: 'stopped' | 'withheld' }>
  /** `blamed`: the backend works, so the items are suspect. `down`: it may not. */
  | { status: 'blamed' | 'down'; message: string };

/** `isTrusted`: the backend has answered in this pass, and has not failed much since. */
export async function runJob(job: Job, destination: Destination, gate: Gate, isTrusted: boolean): Promise<JobResult> {
  const { purpose, instructions, schema, input, items } = job;
  const { store, redact, workspace } = gate;

  const common = { instructions, schema, parse: (text: string) => readAnswer(text, job, redact) };
  let admitted: Admitted = { created: 0, merged: 0 };
  const asked = await ask(
    destination,
    {
      ...common,
      purpose,
      explain: faultInDrafts,
      input: input.text,
      material: input.material,
      moments: items.map(({ id }) => id),
      once: items.length > 1 && items.some(isSuspect),
      unanswered: ({ reply, drafts }) => ((reply.cutIn && job.unreached?.(drafts)) || []).map(({ id }) => id),
      accept({ reply, drafts }) {
        const call = {
          moments: job.moments,
          backend: destination.backend.name,
          now: workspace.host.now(),
          tie: job.tie,
        };
        admitted = admitDrafts(gate, drafts, call);
        admitted.created += admitEdits(gate, editsIn(reply, redact), job, call);
        // Last, since a turn with its answer is not sent again after a crash.
        job.accept?.(reply, drafts);
      },
    },
    gate,
  );
  if (asked.status === 'ok') return { status: 'mined', ...admitted };
  if (asked.status !== 'failed') return asked;

  const { call } = asked;
  const { kind, message } = call.error;
  if (!MAY_BE_THE_PROMPT.includes(kind) || gate.signal?.aborted) return { status: 'down', message };
  // One failure proves nothing. On a second, an empty prompt tells an outage from a bad item. An item is never
  // blamed on its own without that proof, since that leads to setting it aside.
  if (items.length === 1 || !(isTrusted || kind === 'too_long')) {
    if (!items.some(({ failures }) => failures > 0)) return { status: 'down', message };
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

export function isSuspect({ suspectAmong }: Attempts): boolean {
  return suspectAmong !== null;
}

/** Those that have made no call fail. When none is left, a failed prompt is tried in halves, until its cause stands alone. */
export function nextToTry<T extends Attempts>(items: T[]): T[] {
  if (!items.every(isSuspect)) return items.filter((item) => !isSuspect(item));
  const size = items.reduce((most, { suspectAmong }) => Math.max(most, suspectAmong ?? 0), 0);
  return items.filter(({ suspectAmong }) => suspectAmong === size).slice(0, Math.ceil(size / 2));
}

/** Null if the reply neither holds anything valid nor says that there is nothing. */
export function readAnswer(
  text: string,
  job: Pick<Job, 'isAnswer'>,
  redact: Redact,
): { reply: Reply; drafts: Draft[] } | null {
  const reply = readReply(text, 'candidates');
  const drafts = draftsAmong(entriesIn(reply, 'candidates'), redact);
  const { candidates, edits, themes } = reply.lists;
  // Themes that list their turns under another key do not mean that the turns are in none.
  const isMisshapen = Boolean(themes?.length) && !entriesIn(reply, 'themes').some((theme) => 'turns' in theme);
  const saysNone = reply.cutIn === undefined && !isMisshapen && (candidates ?? edits ?? themes) && !candidates?.length;
  return drafts.length > 0 || editsIn(reply, redact).length > 0 || saysNone || job.isAnswer?.(reply)
    ? { reply, drafts }
    : null;
}
