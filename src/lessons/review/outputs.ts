// What a lesson comes to on disk, and what the risk lint says of exactly that.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Exposed } from '../../agents/forms/form.js';
import { FORMS } from '../../agents/forms/table.js';
import { TrialDisk } from '../../agents/instructions/disk.js';
import { type Placement, placeLesson } from '../../agents/instructions/places.js';
import { withOutputs, withoutTargets } from '../../agents/instructions/trial.js';
import { checksOf } from '../../core/check.js';
import type { Workspace } from '../../core/workspace.js';
import { getLesson } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { lintFrontMatter } from '../../text/risk/front-matter.js';
import type { RiskFinding } from '../../text/risk/lint.js';
import { lintRisk } from '../../text/risk/lint.js';

export interface Finding extends RiskFinding {
  /** The file that the finding is in, if it is not the lesson's main text. */
  file?: string;
}

export function findRisks(lesson: Lesson): Finding[] {
  // A `require` check makes the agent run its command, so lint that command too.
  const required = checksOf(lesson).flatMap(({ require }) =>
    require ? { file: 'check', text: `Run \`${require}\`` } : [],
  );
  return [...FORMS[lesson.form].exposed(lesson), ...required].flatMap(lintExposed);
}

export function lintExposed({ text, file, hasForeignFrontMatter }: Exposed): Finding[] {
  const plain = lintRisk(text);
  // In a binary file nearly every "line" has control characters, so report only the first.
  const first = text.includes('\0') ? plain.find(({ label }) => label === 'hidden-unicode') : undefined;
  const found = plain.filter((each) => each.label !== first?.label || each === first);
  const all = hasForeignFrontMatter ? [...found, ...lintFrontMatter(text, found)] : found;
  return file === undefined ? all : all.map((finding) => ({ ...finding, file }));
}

/** Where each lesson would be written, once the present files of all of them are removed. */
export function placeLessons(store: Store, workspace: Workspace, lessons: Lesson[]): Placement[] {
  const present = lessons.flatMap(({ id }) => getLesson(store, id) ?? []);
  let disk = present.reduce(withoutTargets, new TrialDisk());
  return lessons.map((lesson) => {
    const placement = placeLesson(workspace, disk, lesson);
    disk = withOutputs(disk, lesson.name, placement.outputs);
    return placement;
  });
}
