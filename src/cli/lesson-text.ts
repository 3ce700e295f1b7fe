// Lessons and installs as a person reads them in a terminal.

import { FORMS } from '../agents/forms/table.js';
import type { Installed } from '../lessons/review/install.js';
import type { LessonView } from '../lessons/review/lessons.js';
import type { InstallPreview } from '../lessons/review/preview.js';
import { projectName } from '../read/project/identify.js';
import { alignColumns, describeFinding, titleCell } from './candidate-text.js';
import { describeTrial } from './check-text.js';

const EXAMPLES_SHOWN = 3;

export function describePreview(preview: InstallPreview): string {
  const { findings, problem } = preview;
  return [
    describeText(preview),
    ...preview.checks.flatMap((trial) => describeTrial(trial, EXAMPLES_SHOWN)),
    ...preview.notices,
    ...(findings.length > 0 ? ['Risks:', ...findings.map(describeFinding)] : []),
    ...(problem ? [`Cannot be installed like this: ${problem}`] : []),
  ].join('\n');
}

/** Where it goes, and its text with the risky lines marked. */
export function describeText({ form, scope, text, diff, outputs, removed, findings }: InstallPreview): string {
  const lines = text.trimEnd().split('\n');
  const gutter = (line: number): string =>
    `${findings.some((each) => each.line === line && !each.file) ? '!' : ' '}${String(line).padStart(3)} │`;
  return [
    `As a ${scope} ${form}${FORMS[form].place ? '' : ', kept by skillmine for recall'}:`,
    ...outputs.map(({ kind, path }) => `  ${path}${kind === 'entry' ? ' (in its marked block)' : ''}`),
    ...removed.map(({ kind, path }) => `  ${path} (${kind === 'entry' ? 'its entry is removed' : 'removed'})`),
    ...lines.map((line, index) => `${gutter(index + 1)} ${line}`.trimEnd()),
    ...(diff ? ['Changes to the installed version:', diff] : []),
  ].join('\n');
}

export function describeInstalled({ name, form, scope, paths, applied, notices }: Installed): string {
  const done = applied ? `Applied: ${applied}.` : `Installed ${name} as a ${scope} ${form}.`;
  return [done, ...paths.map((path) => `  ${path}`), ...notices].join('\n');
}

export function tabulateLessons(lessons: LessonView[]): string {
  if (lessons.length === 0) return 'There is no such lesson yet. Run "skillmine review" to approve some.';
  const rows = lessons.map((lesson) => {
    const faults = new Set(lesson.targets.map(({ state }) => state).filter((state) => state !== 'intact'));
    const { kind, confidence } = lesson.memory ?? {};
    const status = [lesson.status, confidence, lesson.pinned && 'pinned', ...faults].filter(Boolean).join(', ');
    return [lesson.id, lesson.form + (kind ? ` (${kind})` : ''), titleCell(placeOf(lesson)), status, lesson.name];
  });
  return alignColumns([['ID', 'FORM', 'SCOPE', 'STATUS', 'NAME'], ...rows]);
}

export function describeLesson(lesson: LessonView): string {
  const { id, form, status, revision, installed, targets, text } = lesson;
  return [
    `${id}  ${form}, ${placeOf(lesson)}, ${status}; revision ${revision}, first installed ${installed}`,
    ...targets.map(({ path, state }) => `  ${path}${state === 'intact' ? '' : ` (${state})`}`),
    `\n${text.trimEnd()}`,
  ].join('\n');
}

function placeOf({ scope, project_id: id, project_path: path }: LessonView): string {
  return scope === 'global' ? scope : `${projectName({ id, path })}${scope === 'private' ? ' (private)' : ''}`;
}
