// What the risk lint says of all that a lesson would show an agent.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Exposed } from '../../agents/forms/form.js';
import { FORMS } from '../../agents/forms/table.js';
import type { Candidate } from '../../core/candidate.js';
import { checksOf } from '../../core/check.js';
import { SkillmineError } from '../../core/errors.js';
import { lintFrontMatter } from '../../text/risk/front-matter.js';
import { findLifted } from '../../text/risk/lifted.js';
import { lintRisk, type RiskFinding } from '../../text/risk/lint.js';

export interface Finding extends RiskFinding {
  /** The file that the finding is in, if it is not the lesson's main text. */
  file?: string;
}

/** A check or a guard names what must not be done, so there only these count. */
const RISKS_IN_QUOTES = ['prompt-injection', 'hidden-unicode'];

/** Lints all of a lesson that can reach an agent. */
export function findRisks(lesson: Lesson): Finding[] {
  const exposed = FORMS[lesson.form].exposed(lesson);
  // An agent that is pointed to "lessons show" also reads the fields that the form leaves out.
  const fields = (['description', 'trigger'] as const)
    .map((file) => ({ file, text: lesson[file] }))
    .filter(({ text }) => !exposed.some((each) => each.text.includes(text)));
  // A `require` check makes the agent run its command.
  const checks = checksOf(lesson);
  const required = checks.flatMap(({ require }) => (require ? { file: 'check', text: `Run \`${require}\`` } : []));
  // The hooks quote these when they stop an agent.
  const quoted = Object.entries({
    check: checks.flatMap((check) => Object.values({ ...check, require: '' })),
    response_guard: Object.values(lesson.response_guard ?? {}).flat(),
  }).map(([file, values]) => ({ file, text: values.join('\n') }));
  return [
    ...[...exposed, ...fields, ...required].flatMap(lintExposed),
    ...quoted.flatMap(lintExposed).filter(({ label }) => RISKS_IN_QUOTES.includes(label)),
  ];
}

/** The prohibitions that an edit takes away. */
export function liftedBy(candidate: Candidate | undefined): Finding[] {
  if (candidate?.kind !== 'proposal' || candidate.proposal.kind !== 'edit') return [];
  const [{ removed, added, line }] = candidate.proposal.items;
  return findLifted(removed, added, line);
}

export function lintExposed({ text, file, hasForeignFrontMatter }: Exposed): Finding[] {
  const plain = lintRisk(text);
  // In a binary file nearly every "line" has control characters, so report only the first.
  const first = text.includes('\0') ? plain.find(({ label }) => label === 'hidden-unicode') : undefined;
  const found = plain.filter((each) => each.label !== first?.label || each === first);
  const all = hasForeignFrontMatter ? [...found, ...lintFrontMatter(text, found)] : found;
  return file === undefined ? all : all.map((finding) => ({ ...finding, file }));
}

/** The risk lint found something that nobody has acknowledged: exit status 3. Nothing was written. */
export class RiskError extends SkillmineError {
  override name = 'RiskError';
  readonly risk: string[];

  constructor(
    readonly id: string,
    readonly findings: Finding[],
  ) {
    const risk = labelsOf(findings);
    super(`Refused as risky: ${risk.join(', ')}.`);
    this.risk = risk;
  }
}

export function labelsOf(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ label }) => label))];
}
