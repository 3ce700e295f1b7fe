// Lessons and installs as a person reads them in a terminal.

import type { CheckTrial } from '../agents/checks/backtest.js';
import { FORMS } from '../agents/forms/table.js';
import type { Installed } from '../lessons/review/install.js';
import type { LessonView } from '../lessons/review/lessons.js';
import type { InstallPreview } from '../lessons/review/preview.js';
import type { Finding } from '../lessons/review/risks.js';
import { projectName } from '../read/project/identify.js';
import { ends } from '../text/cut.js';
import { describeFinding } from './candidate-text.js';
import { joinLines, type Style } from './output.js';
import { alignColumns, titleCell } from './wording.js';

const EXAMPLES_SHOWN = 3;
const COMMAND_CHARS = 100;

export function describePreview(preview: InstallPreview): string {
  return joinLines(
    describeText(preview),
    remarksOn(preview).map(([text]) => text),
  );
}

/** What follows the text, each with the colour that the review gives it. The gravest come last, to stay in view. */
export function remarksOn(
  { checks, notices, findings, problem }: InstallPreview,
  doubts: string[] = [],
): [string, Style][] {
  const remarks: [string | null, Style][] = [
    [joinLines(checks.map((trial) => describeTrial(trial, EXAMPLES_SHOWN))), 'cyan'],
    [joinLines(notices, doubts), 'yellow'],
    [describeRisks(findings), 'red'],
    [problem && `Cannot be installed like this: ${problem}`, 'yellow'],
  ];
  return remarks.filter((remark): remark is [string, Style] => Boolean(remark[0]));
}

export function describeRisks(findings: Finding[]): string | null {
  return findings.length > 0 ? joinLines('Risks:', findings.map(describeFinding)) : null;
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

/** A check in plain words, with what it would have stopped. */
export function describeTrial({ words, summary, warning, examples, fired }: CheckTrial, shown = Infinity): string {
  const listed = examples.slice(0, shown);
  return joinLines(
    `Check: ${words}`,
    summary,
    listed.map(({ time, command }) => `  ${time?.slice(0, 10) ?? 'undated   '}  ${ends(command, COMMAND_CHARS)}`),
    fired > listed.length && `  and ${fired - listed.length} more`,
    !!warning && `Warning: ${warning}`,
  );
}
