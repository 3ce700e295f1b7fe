// How moments are set out in a prompt.

import type { Moment } from '../core/moment.js';
import { type MomentLine, OWN_PROMPT_MARK } from '../core/moment.js';
import { renderLines } from '../core/render.js';
import type { Theme } from '../core/theme.js';
import { projectName } from '../read/project/identify.js';
import type { BacklogMoment } from '../store/backlog.js';
import { ends, excerpt, plural } from '../text/cut.js';
import type { Redact } from '../text/redact/redact.js';
import { THEME_INSTRUCTIONS } from './instructions.js';

const PROJECT_NAME_CHARS = 32;
/** Room for a session's heading, less the project's name. */
const HEADING_CHARS = '## , session 999\n'.length;

export interface ThemeView {
  theme: Theme;
  projects: number;
  /** Each is one turn, perhaps with the user's next. */
  examples: BacklogMoment[][];
  /** The lesson that a model wrote when the theme was smaller, or ''. */
  known: string;
}

/**
 * A session's moments stand together, in the order in which they happened. Within a project, sessions with
 * the same topic are neighbours. `topics` is by `groupKey`, and is not shown.
 */
export function layOut(
  { moments, themes, background }: { moments: BacklogMoment[]; themes: ThemeView[]; background: string },
  redact: Redact,
  topics: ReadonlyMap<string, string> = new Map(),
): string {
  const sessions = new Map<string, BacklogMoment[]>();
  for (const moment of moments) sessions.set(groupKey(moment), [...(sessions.get(groupKey(moment)) ?? []), moment]);
  const rank = (key: string): string => key.replace('\0', () => `\0${topics.get(key) ?? ''}\0`);
  const sections = [...sessions.keys()]
    .sort((a, b) => (rank(a) < rank(b) ? -1 : 1))
    .map((key, index) => {
      const group = (sessions.get(key) ?? []).sort((a, b) => a.file.localeCompare(b.file) || a.offset - b.offset);
      return `## ${nameOf(group[0] as BacklogMoment, redact)}, session ${index + 1}\n${group.map(renderMoment).join('\n\n')}\n\n`;
    });
  const opening = `[${OWN_PROMPT_MARK}]\n${themes.length > 0 ? THEME_INSTRUCTIONS : ''}${background}`;
  return `${opening}<excerpts>\n${[...themes.map(renderTheme), ...sections].join('')}</excerpts>\nThe excerpts end here. Reply with the JSON.`;
}

/** What the model calls the theme at this place in the prompt. */
export function themeLabel(place: number): string {
  return `T${place + 1}`;
}

export function renderTheme({ theme, projects, examples, known }: ThemeView, place: number): string {
  const heading = `## Theme ${themeLabel(place)}: said ${theme.turns} times in ${theme.sessions} sessions, in ${plural(projects, 'project')}`;
  const shown = examples.map((turns) => turns.map(renderMoment).join('\n')).join('\n\n');
  return `${heading}\n${known && `(its lesson so far) ${withoutFrame(known)}\n`}${shown}\n\n`;
}

export function groupKey(moment: BacklogMoment): string {
  return `${moment.project.id}\0${moment.session}`;
}

export function headingSize(moment: BacklogMoment, redact: Redact): number {
  return HEADING_CHARS + nameOf(moment, redact).length;
}

export function momentSize(moment: BacklogMoment): number {
  return renderMoment(moment).length + 2;
}

/** Redacts again, since the user may have added a pattern after the transcript was read and deleted. */
export function prepare<M extends Moment>(moment: M, redact: Redact): M {
  return { ...moment, lines: moment.lines.map(([role, text]): MomentLine => [role, withoutFrame(redact(text))]) };
}

function withoutFrame(text: string): string {
  return text.replace(/<(\/?excerpts)/gi, '‹$1');
}

/** Drops lines from the middle of a digest, or context from around a person's words, and then shortens what is left. */
export function cutToFit(moment: BacklogMoment, limit: number): BacklogMoment {
  const cut = { ...moment, lines: [...moment.lines] };
  const isWords = ([role]: MomentLine): boolean => role === 'user' || role === 'script';
  while (momentSize(cut) > limit && cut.lines.length > 1) {
    const position = moment.kind === 'said' ? cut.lines.findIndex((line) => !isWords(line)) : cut.lines.length >> 1;
    cut.lines.splice(position, 1);
  }
  const excess = momentSize(cut) - limit;
  if (excess > 0) cut.lines = cut.lines.map(([role, text]) => [role, ends(text, Math.max(8, text.length - excess))]);
  return cut;
}

function renderMoment(moment: BacklogMoment): string {
  const lines = renderLines(moment.lines);
  if (moment.kind === 'sequence')
    return `(a sequence run in ${moment.sessions} sessions; <name> marks what varied)\n${lines}`;
  return moment.kind === 'said' ? lines : `(${moment.kind}; the task's outcome: ${moment.outcome})\n${lines}`;
}

function nameOf(moment: BacklogMoment, redact: Redact): string {
  return excerpt(redact(projectName(moment.project)), PROJECT_NAME_CHARS) || 'no project';
}
