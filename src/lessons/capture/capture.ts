// A draft that an agent wrote on request becomes a candidate, verified against the session that it came from.

import { captureSchema, validateCapture } from '../../../state/generated/capture.js';
import type { Config } from '../../../state/generated/config.js';
import type { Draft } from '../../../state/generated/draft.js';
import type { MemoryFields } from '../../../state/generated/lesson.js';
import { type Candidate, isMined, type Mined, toRecord } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { lackOfGrounds } from '../../core/eligibility.js';
import { SkillmineError, UsageError } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { materialOf } from '../../core/material.js';
import type { Workspace } from '../../core/workspace.js';
import { toCandidate } from '../../mine/score/admit.js';
import { findRelatives, recordConflicts } from '../../mine/score/duplicates.js';
import { mergeEvidence } from '../../mine/score/evidence.js';
import { ungroundedCommands } from '../../mine/score/grounding.js';
import { mergeDuplicate } from '../../mine/score/merge.js';
import { scoreInStore } from '../../mine/score/score.js';
import { exclusionsOf, knownProjects } from '../../read/project/known.js';
import { bandOf, measureOutcome } from '../../read/segment/outcome.js';
import { getCandidate, saveCandidates } from '../../store/candidates.js';
import { coversMaterial } from '../../store/erase/erasure.js';
import { withStore } from '../../store/open.js';
import type { Store } from '../../store/store.js';
import { everForgotten } from '../../store/tombstones.js';
import { excerpt } from '../../text/cut.js';
import { createRedactor, type Redact } from '../../text/redact/redact.js';
import { approveMemories } from '../review/auto-approve.js';
import { describeFault } from '../review/edits.js';
import { excludedError, readChosenSession, type SessionChoice } from './locate.js';
import { type FoundQuotes, findQuotes } from './quotes.js';

/** The default confidence and utility. It is high because the user asked for this lesson. */
const USUAL_RATING = 0.8;
const PARTS_OF_A_GOTCHA = ['symptom', 'root_cause', 'fix', 'verification'] as const;

const SHOWN_QUOTE_CHARS = 100;

interface Captured {
  /** False if it stays in scratch. */
  ok: boolean;
  action: 'capture';
  id: string;
  name: string;
  status: Candidate['status'];
  /** It was merged into a known candidate, whose id this is. */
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
  const findings = await readChosenSession(workspace, choice, (entries, { redact }) =>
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

function candidateFrom(draft: CapturedDraft, findings: FoundQuotes, now: number): Mined {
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
  if (status === 'installed') return `It duplicates ${name}, which is installed already. Its text was left as it is.`;
  return `${merged ? `It was merged into ${name}, which` : name} waits for the user in "skillmine review".`;
}

function tellOfFailure(candidate: Candidate, fresh: Mined): string {
  const rejected = isMined(candidate) && candidate.repeats_rejected;
  if (rejected)
    return `It stays in scratch, since it duplicates ${rejected}, which the user rejected. They can still install it by its id.`;
  if (fresh.evidence.length > 0) return `It stays in scratch, since ${lackOfGrounds(fresh)}.`;
  return [
    'It stays in scratch, since none of its quotes was found in the session.',
    'Copy each from one entry of "skillmine transcript": the user\'s words, a command, or what a command printed.',
    "The draft itself, skillmine's output and what the agent has said since the user's last turn do not count.",
  ].join(' ');
}

interface CapturedDraft extends Draft {
  evidence: string[];
  memory?: MemoryFields;
}

/** Checks a draft, redacts all of it, and fills in what was left out. */
export function checkDraft(input: unknown, redact: Redact): CapturedDraft {
  const draft = tidy(input, redact);
  if (!validateCapture(draft)) {
    const faults = (validateCapture.errors ?? []).slice(0, 5).map((error) => describeFault(error, captureSchema, 'it'));
    throw new UsageError(`The draft is not valid: ${redact(faults.join(' '))}`);
  }
  const { memory } = draft;
  const lacking = memory?.kind === 'gotcha' ? PARTS_OF_A_GOTCHA.filter((part) => !memory[part]) : [];
  if (lacking.length > 0) throw new UsageError(`The draft is not valid: a gotcha needs its ${lacking.join(', ')}.`);
  return {
    title: draft.name,
    category: memory ? 'domain' : 'technique',
    scope: memory ? 'project' : 'global',
    llm_confidence: USUAL_RATING,
    llm_utility: USUAL_RATING,
    ...draft,
  };
}

/** Models write null for a field that they mean to leave out. No valid draft is nested deeper than three. */
function tidy(value: unknown, redact: Redact, depth = 3): unknown {
  if (typeof value === 'string') return redact(value.replace(/\r\n/g, '\n')).trim();
  if (depth === 0) return null;
  if (Array.isArray(value)) return value.map((each) => tidy(each, redact, depth - 1));
  if (!isObject(value)) return value;
  const given = Object.entries(value).filter(([, each]) => each !== null);
  return Object.fromEntries(given.map(([key, each]) => [key, tidy(each, redact, depth - 1)]));
}

/** The user asked for it, so it needs no score, no recurrence and no free place in the queue. */
function placeCapture(store: Store, config: Config, fresh: Mined): { id: string; merged: boolean } {
  return store.write(() => {
    const { duplicates, opposites } = findRelatives(store, config, fresh);
    const own = duplicates.filter((each) => !each.merged_into);
    const having = (status: Candidate['status']): Candidate | undefined => own.find((each) => each.status === status);
    const rejected = having('installed') || having('pending') ? undefined : having('rejected');
    const isSound = lackOfGrounds(fresh) === null && !rejected;
    // An unverified draft may only replace an earlier capture that is also held back.
    const known = isSound
      ? (having('installed') ?? having('pending') ?? having('scratch'))
      : own.find((each) => each.status === 'scratch' && isReplaceable(each) && (rejected || lackOfGrounds(each)));

    const joined = known ? joinCapture(store, known, fresh) : { ...fresh, id: freeId(store, fresh.id) };
    const queued = isSound && joined.status === 'scratch' && ({ status: 'pending', surfaced: true } as const);
    const candidate = isMined(joined)
      ? scoreInStore(store, { ...joined, repeats_rejected: rejected?.id, ...queued })
      : joined;
    const unstamped = (each?: Candidate): string => JSON.stringify({ ...each, updated: undefined });
    if (unstamped(candidate) !== unstamped(known)) saveCandidates(store, [candidate]);
    recordConflicts(store, candidate.id, opposites);
    return { id: candidate.id, merged: known !== undefined && known.status !== 'scratch' };
  });
}

/** A capture replaces an unedited scratch candidate, or an earlier try in this session. Others gain its evidence. */
function joinCapture(store: Store, known: Candidate, fresh: Mined): Candidate {
  const { id, created, status, surfaced, conflicts, source, themes } = known;
  const isSameRequest = known.key === fresh.key && source.session_id === fresh.source.session_id;
  const isRetry = isReplaceable(known) && status === 'pending' && isSameRequest;
  if (isRetry || (status === 'scratch' && !known.edited)) {
    const evidence = mergeEvidence(fresh.evidence, lackOfGrounds(known) ? [] : known.evidence);
    const kept = { id, created, status, surfaced, conflicts, ...(themes && { themes }) };
    return { ...fresh, ...kept, updated: fresh.created, evidence };
  }
  const merged = mergeDuplicate(knownProjects(store.paths), known, fresh) ?? known;
  return status === 'installed' || known.edited ? merged : { ...merged, memory: known.memory ?? fresh.memory };
}

function isReplaceable({ source, edited }: Candidate): boolean {
  return source.backend === 'capture' && !edited;
}

function freeId(store: Store, id: string): string {
  return getCandidate(store, id) ? freeId(store, digest(id).slice(0, id.length)) : id;
}
