// Candidates as a person reads them in a terminal.
import type { Score } from '../../state/generated/candidate.js';
import type { MemoryFields } from '../../state/generated/lesson.js';
import { describeProposal } from '../lessons/review/proposal-diff.js';
import type { CandidateView } from '../lessons/review/queue.js';
import type { Finding } from '../lessons/review/risks.js';
import { explainScore } from '../mine/score/explain.js';
import { plural } from '../text/cut.js';
import { alignColumns, titleCell } from './wording.js';

const MEMORY_LABELS: Record<keyof MemoryFields, string> = {
  kind: 'Kind',
  confidence: 'Confidence',
  symptom: 'Symptom',
  root_cause: 'Root cause',
  fix: 'Fix',
  verification: 'Verification',
  skills: 'Skills',
  compatible_skills: 'Compatible skills',
  excluded_skills: 'Excluded skills',
};

export function tabulateCandidates(candidates: CandidateView[]): string {
  if (candidates.length === 0)
    return 'Nothing is waiting for review. "skillmine review list --all" shows what is held back or decided.';
  const rows = candidates.map(({ id, composite, category, status, occurrences, title, risk, held, proposal }) => [
    id,
    composite?.toFixed(2) ?? '',
    proposal ? 'proposal' : category,
    status,
    String(occurrences),
    titleCell(title) + (risk.length > 0 ? `  [risk: ${risk.join(', ')}]` : '') + (held ? `  (${held})` : ''),
  ]);
  return alignColumns([['ID', 'SCORE', 'CATEGORY', 'STATUS', 'SESSIONS', 'TITLE'], ...rows]);
}

export function describeFinding({ label, file, line, text, why }: Finding): string {
  return `  ${label}, ${file ? `${file} ` : ''}line ${line}: ${why}\n    ${text}`;
}

/** `explain` adds the parts of its score. */
export function describeCandidate(candidate: CandidateView, explain = false): string {
  const { replay, evidence } = candidate;
  const lines = [
    candidate.title,
    `${candidate.id}  ${candidate.name}  ${candidate.category}, ${candidate.scope}, ${candidate.status}`,
    candidate.written && `${candidate.written_note} (${candidate.written.file})`,
    ...describeSource(candidate),
    candidate.held && `In scratch because ${candidate.held}.`,
    candidate.proposal
      ? `\n${describeProposal(candidate.proposal)}`
      : `\n${candidate.description}\n\n${indent(candidate.body)}\n`,
    ...describeMemory(candidate),
    candidate.score && describeScore(candidate.score, explain),
    candidate.risk.length > 0 && `Risk: ${candidate.risk.join(', ')}`,
    candidate.judge?.verdict === 'passed' && `The judge passed it: ${candidate.judge.reason}`,
    replay &&
      `Replay, a model's estimate: it would have helped in ${replay.wins} and harmed in ${replay.losses} of ${plural(replay.cases, 'past task')}.`,
    ...describeDoubts(candidate),
    `\nEvidence, from ${plural(candidate.occurrences, 'session')}:`,
    ...evidence.map(
      (entry) =>
        `  "${entry.quote}"\n    ${entry.agent}, ${entry.project || 'no project'}, ${entry.time ?? 'no date'}${entry.context ? `\n${indent(indent(indent(entry.context)))}` : ''}`,
    ),
  ];
  return lines.filter(Boolean).join('\n');
}

function describeScore(score: Score, explain: boolean): string {
  const total = `Score ${score.composite.toFixed(2)}`;
  if (!explain) return `${total} (--explain gives its parts)`;
  const lines = explainScore(score).flatMap(({ label, value, parts }) => [
    [`  ${label}`, value.toFixed(2)],
    ...parts.map((part) => [`    ${part.label}`, `${part.value > 0 ? '+' : ''}${part.value.toFixed(2)}`]),
  ]);
  return `${total}\n${alignColumns(lines)}`;
}

/** Where a community skill was fetched from. */
export function describeSource({ community }: CandidateView): string[] {
  if (!community) return [];
  const { url, path, commit } = community;
  return [
    `Written by someone else: ${url}${path && `, in ${path}`}`,
    ...(commit ? [`Commit ${commit}`] : []),
    ...(community.shared?.updates ? ['It is a newer version of a lesson that you have installed.'] : []),
  ];
}

/** The fields of a memory, except those in `shown`. */
export function describeMemory({ memory = {} }: CandidateView, shown: string[] = []): string[] {
  return Object.entries(MEMORY_LABELS).flatMap(([field, label]) => {
    const value = [memory[field as keyof MemoryFields] ?? []].flat().join(', ').trim();
    return value && !shown.includes(field) ? [`${label}: ${value.replaceAll('\n', '\n  ')}`] : [];
  });
}

/** What speaks against a candidate, besides its risks. */
export function describeDoubts({ signals, conflicts = [], judge }: CandidateView): string[] {
  const verdict = judge?.verdict === 'weak' ? 'The judge found it weak' : 'Not judged';
  return [
    ...(signals.ungrounded_commands ?? []).map((command) => `Not seen in the evidence: ${command}`),
    ...conflicts.map((id) => `It says the opposite of another candidate: skillmine review show ${id}`),
    ...(judge && judge.verdict !== 'passed' ? [`${verdict}: ${judge.reason}`] : []),
  ];
}

function indent(text: string): string {
  return text.replace(/^/gm, '  ');
}
