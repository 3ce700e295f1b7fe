// A draft that an agent wrote on request becomes a candidate, verified against the session that it came from.

import type { Candidate, Mined } from '../../core/candidate.js';
import { isMined, toRecord } from '../../core/candidate.js';
import { lackOfGrounds } from '../../core/eligibility.js';
import { SkillmineError } from '../../core/errors.js';
import { materialOf } from '../../core/material.js';
import type { Workspace } from '../../core/workspace.js';
import { toCandidate } from '../../mine/score/admit.js';
import { ungroundedCommands } from '../../mine/score/grounding.js';
import { exclusionsOf } from '../../read/project/known.js';
import { bandOf, measureOutcome } from '../../read/segment/outcome.js';
import { getCandidate } from '../../store/candidates.js';
import { coversMaterial } from '../../store/erase/erasure.js';
import { withStore } from '../../store/open.js';
import type { Store } from '../../store/store.js';
import { everForgotten } from '../../store/tombstones.js';
import { excerpt } from '../../text/cut.js';
import { createRedactor } from '../../text/redact/redact.js';
import { approveMemories } from '../review/auto-approve.js';
import { type CapturedDraft, checkDraft } from './draft.js';
import { excludedError, type SessionChoice, withSession } from './locate.js';
import { placeCapture } from './place.js';
import { type Findings, findQuotes } from './quotes.js';

const SHOWN_QUOTE_CHARS = 100;

interface Captured {
  /** False if it stays in scratch. */
  ok: boolean;
  action: 'capture';
  id: string;
  name: string;
  status: Candidate['status'];
  /** It repeats a known candidate, whose id this is. */
  merged: boolean;
  quotes_missing: string[];
  /** Its commands that the session does not show. */
  ungrounded_commands: string[];
  message: string;
}

/** Verifies the draft's quotes against the session, and saves it. No model is called. */
export async function captureDraft(workspace: Workspace, input: unknown, choice: SessionChoice): Promise<Captured> {
  const { config, host } = workspace;
  const draft = checkDraft(input, createRedactor(config));
  // Refuse an excluded working folder, since the draft may hold text from it.
  if (choice.session === undefined && exclusionsOf(workspace).covers(choice.cwd)) throw excludedError('This folder');
  const { evidence: quotes, description, body, memory } = draft;
  const commands = ungroundedCommands([body, memory?.fix, memory?.verification].join('\n'), '');
  const findings = await withSession(workspace, choice, (entries, { redact }) =>
    findQuotes(entries, { quotes, commands, description }, redact),
  );
  const fresh = candidateFrom(draft, findings, host.now());

  return withStore(workspace, (store) => {
    const { id, merged } = placeCapture(store, config, refuseForgotten(store, fresh));
    const isApproved = approveMemories(store, workspace, id).length > 0;
    const candidate = getCandidate(store, id) as Candidate;
    const { name, status, signals } = toRecord(candidate);
    const ok = status !== 'scratch' && lackOfGrounds(fresh) === null;
    return {
      ok,
      action: 'capture',
      id,
      name,
      status,
      merged,
      quotes_missing: findings.missing.map((quote) => excerpt(quote, SHOWN_QUOTE_CHARS)),
      ungrounded_commands: signals.ungrounded_commands ?? [],
      message: ok ? tellOfSuccess(candidate, merged, isApproved) : tellOfFailure(candidate, fresh),
    };
  });
}

function candidateFrom(draft: CapturedDraft, findings: Findings, now: number): Mined {
  const { evidence, missing, tasks, showsRecovery, last } = findings;
  if (!last) throw new SkillmineError('That session is empty so far, so nothing can be verified against it.');
  if (last.excluded) throw excludedError('That session');
  const tallies = [...tasks.values()];
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const measured =
    tallies.length > 0 ? sum(tallies.map((each) => measureOutcome(each).measured)) / tallies.length : 0.5;
  const bare = toCandidate(
    { trace_outcome: bandOf(measured), ...draft },
    { evidence, missing: missing.length },
    { backend: 'capture', moments: [], now },
  );
  const { agent, session, project } = last.place;
  const [segment = ''] = tasks.keys();
  return {
    ...bare,
    source:
      evidence.length > 0
        ? { ...bare.source, segment }
        : { ...bare.source, agent, session_id: session, project: project.path, project_id: project.id },
    signals: {
      ...bare.signals,
      measured_outcome: Math.round(measured * 1000) / 1000,
      tool_calls: sum(tallies.map((each) => each.toolCalls)),
      tool_errors: sum(tallies.map((each) => each.toolErrors)),
    },
    // Only a recovery in the transcript makes a memory "confirmed". The draft's own claim is ignored.
    ...(draft.memory && { memory: { ...draft.memory, confidence: showsRecovery ? 'confirmed' : 'observed' } }),
  };
}

/** `forget` leaves the agent's transcripts alone, so a capture could otherwise bring the text back. */
function refuseForgotten(store: Store, fresh: Mined): Mined {
  if (!coversMaterial(everForgotten(store), materialOf(fresh))) return fresh;
  throw new SkillmineError('It draws on something that the user had skillmine forget, so it was not stored.');
}

function tellOfSuccess({ id, name, status }: Candidate, merged: boolean, isApproved: boolean): string {
  if (isApproved)
    return `${name} is kept as a memory, since auto_approve_memories is on. "skillmine review undo ${id}" takes it back.`;
  if (status === 'installed') return `It repeats ${name}, which is installed already. Its text was left as it is.`;
  return `${merged ? `It was merged into ${name}, which` : name} waits for the user in "skillmine review".`;
}

function tellOfFailure(candidate: Candidate, fresh: Mined): string {
  const rejected = isMined(candidate) && candidate.repeats_rejected;
  if (rejected)
    return `It stays in scratch, since it repeats ${rejected}, which the user rejected. They can still install it by its id.`;
  if (fresh.evidence.length > 0) return `It stays in scratch, since ${lackOfGrounds(fresh)}.`;
  return [
    'It stays in scratch, since none of its quotes was found in the session.',
    'Copy each from one entry of "skillmine transcript": the user\'s words, a command, or what a command printed.',
    "The draft itself, skillmine's output and what the agent has said since the user's last turn do not count.",
  ].join(' ');
}
