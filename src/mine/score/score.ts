// A candidate's score. Every part is stored, so that a reviewer can see why.

import type { Category, Outcome, Score } from '../../../state/generated/candidate.js';
import type { Candidate, Mined } from '../../core/candidate.js';
import { countSessionsIn } from '../../core/session-key.js';
import { type TaskFacts, tasksBehind } from '../../store/backlog.js';
import { type Approval, recentApprovals } from '../../store/decisions.js';
import type { Store } from '../../store/store.js';
import { unseenCommands } from './grounding.js';

/** How much of a lesson's worth depends on the work having gone well. A guardrail is born of failure. */
const OUTCOME_WEIGHT: Record<Category, number> = {
  technique: 0.45,
  workflow: 0.4,
  automation: 0.35,
  domain: 0.3,
  preference: 0.15,
  guardrail: 0.1,
};
const VERDICT: Record<Outcome, number> = { success: 0.85, meh: 0.5, failure: 0.2 };
const RESTS_ON_TOOLS: Category[] = ['technique', 'workflow', 'automation'];
const FULL_ACTIVITY_CALLS = 10;
const MAX_RECURRENCE = 0.15;
const PER_UNGROUNDED_COMMAND = 0.07;
const MAX_UNGROUNDED = 0.21;
const OWN_ROUTINE = 0.15;
// What the user has installed and rejected moves the scores of similar candidates, within bounds.

const REMEMBERED = 200;
const WEIGHT_PER_DECISION = 0.05;
const MAX_WEIGHT = 0.3;
const CATEGORY_SHARE = 0.6;

/** Scores a candidate afresh from its text, its evidence, the tasks behind that evidence and the user's taste. */
export function scoreInStore(store: Store, candidate: Mined): Mined {
  const moments = candidate.evidence.flatMap((entry) => entry.moment ?? []);
  const tasks = tasksBehind(store, moments);
  const sum = (value: (task: TaskFacts) => number): number => tasks.reduce((total, task) => total + value(task), 0);
  // If the tasks are gone from the index, keep the earlier measurements.
  const measured = tasks.length > 0 && {
    measured_outcome: round(sum((task) => task.measured) / tasks.length),
    tool_calls: sum((task) => task.toolCalls),
    tool_errors: sum((task) => task.toolErrors),
  };
  const signals = { ...candidate.signals, ...measured, ungrounded_commands: unseenCommands(store, candidate) };
  const sessions = signals.sessions ?? countSessionsIn(candidate.evidence);
  const updated = { ...candidate, signals, occurrences: sessions };
  return { ...updated, score: scoreOf(updated, tasteFor(store, candidate)) };
}

function scoreOf({ category, signals, evidence, occurrences, trace_outcome: verdict }: Mined, taste: number): Score {
  const { llm_confidence = 0, llm_utility = 0, measured_outcome = 0.5, tool_calls = 0, tool_errors = 0 } = signals;
  const quality = (measured_outcome + VERDICT[verdict]) / 2;
  const weight = OUTCOME_WEIGHT[category];
  // Each further session adds less than the one before.
  const recurrence = MAX_RECURRENCE * (1 - 1 / Math.max(1, occurrences));
  const confidence = {
    model: 0.8 * llm_confidence,
    clean_run: 0.1 * (1 - Math.min(1, tool_errors / Math.max(1, tool_calls))),
    tool_activity: RESTS_ON_TOOLS.includes(category) ? 0.1 * Math.min(1, tool_calls / FULL_ACTIVITY_CALLS) : 0,
    recurrence,
    taste: taste / 2,
    ungrounded_commands: -Math.min(MAX_UNGROUNDED, PER_UNGROUNDED_COMMAND * (signals.ungrounded_commands?.length ?? 0)),
  };
  const utility = {
    model: llm_utility,
    outcome: -llm_utility * weight * (1 - quality),
    recurrence: recurrence / 2,
    taste,
    own_routine: occurrences <= 1 && isOwnRoutine(evidence) ? -OWN_ROUTINE : 0,
  };
  const [sure, useful] = [total(confidence), total(utility)];
  return {
    confidence: sure,
    utility: useful,
    outcome_quality: round(quality),
    composite: round((sure + useful) / 2),
    parts: { ...labelled('confidence', confidence), ...labelled('utility', utility) },
  };
}

/** Whether the agent did this unasked and with no failure. If so, it will probably do it again without a lesson. */
function isOwnRoutine(evidence: Mined['evidence']): boolean {
  return (
    evidence.length > 0 &&
    evidence.every(({ voice, context = '' }) => voice === 'agent' && !/^(?:FAILED|DENIED): /m.test(context))
  );
}

function total(parts: Record<string, number>): number {
  const sum = Object.values(parts).reduce((a, b) => a + b, 0);
  return round(Math.min(1, Math.max(0, sum)));
}

function labelled(figure: string, parts: Record<string, number>): Record<string, number> {
  return Object.fromEntries(Object.entries(parts).map(([name, value]) => [`${figure}.${name}`, round(value)]));
}

function round(value: number): number {
  return Math.round(value * 1000) / 1000 || 0;
}

/** What is added to utility: between -0.15 and 0.15, and 0 where nothing like it has been decided. */
function tasteFor(store: Store, { id, category, tags }: Candidate): number {
  const decisions = recentApprovals(store, REMEMBERED).filter((decision) => decision.id !== id);
  const own = new Set(tags.map((tag) => tag.toLowerCase()));
  const byCategory = approval(decisions.filter((decision) => decision.category === category));
  const byTags = approval(decisions.filter((decision) => decision.tags.some((tag) => own.has(tag.toLowerCase()))));
  const prior = CATEGORY_SHARE * byCategory + (1 - CATEGORY_SHARE) * byTags;
  // A shift and not a blend: blending with a prior near one half would lower a good score after an install.
  return Math.min(MAX_WEIGHT, WEIGHT_PER_DECISION * decisions.length) * (prior - 0.5);
}

/** The share that was approved, smoothed so that it is one half before any decision. */
function approval(decisions: Approval[]): number {
  return (decisions.filter((decision) => decision.installed).length + 1) / (decisions.length + 2);
}
