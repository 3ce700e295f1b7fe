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
  const required = checksOf(lesson).flatMap(({ require }) =>
    require ? { file: 'check', text: `Run \`${require}\`` } : [],
  );
  // The hooks quote these when they stop an agent.
  const quoted = [
    {
      file: 'check',
      text: checksOf(lesson)
        .flatMap((check) => Object.values({ ...check, require: '' }))
        .join('\n'),
    },
    {
      file: 'response_guard',
      text: Object.values(lesson.response_guard ?? {})
        .flat()
        .join('\n'),
    },
  ];
  return [
    ...[...exposed, ...fields, ...required].flatMap(lintExposed),
    ...quoted.flatMap(lintExposed).filter(({ label }) => RISKS_IN_QUOTES.includes(label)),
  ];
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

export function labelsOf(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ label }) => label))];
}
