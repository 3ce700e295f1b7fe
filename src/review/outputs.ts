// What a lesson comes to on disk, and what the risk lint says of exactly that.

import type { Lesson } from '../../state/generated/lesson.js';
import type { Exposed, Output } from '../forms/form.js';
import { FORMS } from '../forms/table.js';
import { placesFor } from '../inventory/places.js';
import { SkillmineError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { lintFrontMatter } from '../risk/front-matter.js';
import type { RiskFinding } from '../risk/lint.js';
import { lintRisk } from '../risk/lint.js';

export interface Finding extends RiskFinding {
  /** Set where the line is not one of the lesson's main text, but of this other file. */
  file?: string;
}

export function findRisks(lesson: Lesson): Finding[] {
  return FORMS[lesson.form].exposed(lesson).flatMap(lintExposed);
}

export function lintExposed({ text, file, hasForeignFrontMatter }: Exposed): Finding[] {
  const plain = lintRisk(text);
  // In an image nearly every "line" has control characters, and one finding says as much as a thousand.
  const first = text.includes('\0') ? plain.find(({ label }) => label === 'hidden-unicode') : undefined;
  const found = plain.filter((each) => each.label !== first?.label || each === first);
  const all = hasForeignFrontMatter ? [...found, ...lintFrontMatter(text, found)] : found;
  return file === undefined ? all : all.map((finding) => ({ ...finding, file }));
}

export function outputsOf(workspace: Workspace, lesson: Lesson): Output[] {
  const { place } = FORMS[lesson.form];
  if (lesson.status !== 'active' || !place) return [];
  const outputs = place(lesson, placesFor(workspace, lesson));
  if (outputs.length > 0) return outputs;
  const targets = lesson.agents?.join(', ') || 'none';
  throw new SkillmineError(
    `No install target (${targets}) has a place for a ${lesson.scope} ${lesson.form}. Choose another form, scope or agent.`,
  );
}
