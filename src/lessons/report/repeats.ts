// Lists what the user keeps saying, for every surface.

import { isNewerThan } from '../../agents/instructions/had.js';
import { describeWritten, Instructions, type Written, writtenAt } from '../../agents/instructions/written.js';
import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import type { Candidate } from '../../core/candidate.js';
import { type Place, renderLines } from '../../core/moment.js';
import { countSessions } from '../../core/session-key.js';
import type { Theme } from '../../core/theme.js';
import { DAY_MS } from '../../core/time.js';
import type { Workspace } from '../../core/workspace.js';
import { MIN_SESSIONS } from '../../find/themes/by-words.js';
import type { Themes } from '../../find/themes/load.js';
import { tasksAfter, usualSteps } from '../../find/themes/steps.js';
import { coversOf, themesOf } from '../../mine/themes.js';
import { exclusionsOf, knownProjects } from '../../read/project/known.js';
import { lastPart } from '../../read/project/paths.js';
import type { Store } from '../../store/store.js';
import { createRedactor } from '../../text/redact/redact.js';

export const LISTED = 20;
const TREND_BARS = 8;

/** What a repeat and a mistake have in common, as the user sees them. */
export interface Listed extends Pick<Theme, 'id' | 'label' | 'sessions' | 'dismissed'> {
  first: string | null;
  last: string | null;
  projects: string[];
  /** The id of the candidate or lesson that covers it, and what became of that. */
  lesson: string | null;
  lesson_title: string | null;
  lesson_status: Candidate['status'] | null;
  /** Times in each of eight equal periods that span the history, oldest first, and the days in a period. */
  trend: number[];
  trend_days: number;
}

/** A theme as the user sees it. */
export interface Repeat extends Listed, Pick<Theme, 'kind'> {
  sorted_by: Theme['sortedBy'];
  turns: number;
  /** Where the user's own instructions say it already, and a sentence on that. */
  written: Written | null;
  written_note: string | null;
  /** The commands that usually followed, with placeholders. */
  steps: string[];
  /** Every turn, oldest first. `context` has the lines around it, and what the agent did next. */
  evidence: { id: string; quote: string; time: string | null; agent: string; session_id: string; context: string }[];
}

export interface RepeatFilter {
  all?: boolean | undefined;
  /** This one alone. */
  id?: string | undefined;
  /** A part of a project's name or folder. */
  project?: string | undefined;
  since?: number | undefined;
}

/** Best first. It covers what has been read so far. */
export function listRepeats(
  store: Store,
  workspace: Workspace,
  filter: RepeatFilter = {},
  loaded = themesOf(store, workspace),
): Repeat[] {
  const exclusions = exclusionsOf(workspace);
  const redact = createRedactor(workspace.config);
  const instructions = new Instructions(store, workspace);
  const [counts, periods] = [isWithin(workspace, filter), periodsOf(loaded.turns, filter.since)];

  const themes = loaded.themes
    .filter((theme) => isRepeat(theme) && (filter.id ? theme.ids.includes(filter.id) : filter.all || !theme.dismissed))
    .map((theme) => ({ theme, turns: theme.turns.filter(counts) }))
    .map((each) => ({ ...each, sessions: countSessions(each.turns) }))
    .filter(({ sessions }) => sessions > 1)
    .sort((a, b) => b.sessions - a.sessions);
  const ignored = new Set<string>();
  const repeats = themes.slice(0, filter.all ? undefined : LISTED).map(({ theme, turns, sessions }): Repeat => {
    const [cover] = coversOf(store, theme);
    const statement = instructions.findForTheme({ ...theme, turns });
    const isNew = statement !== undefined && isNewerThan(turns, statement, workspace.agents);
    if (statement && !isNew && !theme.dismissed) ignored.add(theme.id);
    const written = writtenAt(statement);
    const tasks = tasksAfter(store, turns).filter((task) => !exclusions.coversAny(task));
    return {
      id: theme.id,
      label: redact(theme.label),
      sorted_by: theme.sortedBy,
      kind: theme.kind,
      turns: turns.length,
      ...describeListed(workspace, turns, cover, periods),
      written,
      written_note: written && describeWritten(written, isNew ? 0 : sessions),
      dismissed: theme.dismissed,
      steps: usualSteps(tasks).map(redact),
      evidence: turns.map((turn) => ({
        id: turn.id,
        quote: redact(turn.quote),
        time: turn.time,
        agent: turn.agent,
        session_id: turn.session,
        context: exclusions.coversAny(turn) ? '' : redact(renderLines(turn.lines)),
      })),
    };
  });
  // That a written rule has to be said again is the most pressing finding.
  const isIgnored = ({ id }: Repeat): number => Number(ignored.has(id));
  return [...repeats.slice(0, LISTED).sort((a, b) => isIgnored(b) - isIgnored(a)), ...repeats.slice(LISTED)];
}

export function isWithin({ paths }: Workspace, { project, since }: RepeatFilter): (place: Place) => boolean {
  const [projects, wanted] = [knownProjects(paths), project?.toLowerCase()];
  return ({ project, time }) =>
    (!wanted || `${projects.idOf(project)}\n${project.path}`.toLowerCase().includes(wanted)) &&
    (since === undefined || Date.parse(time ?? '') >= since);
}

/** `places` are oldest first. */
export function describeListed(
  { paths }: Workspace,
  places: Place[],
  cover: Candidate | undefined,
  { end, days }: ReturnType<typeof periodsOf>,
): Omit<Listed, 'id' | 'label' | 'dismissed'> {
  const projects = knownProjects(paths);
  const times = places.flatMap(({ time }) => time ?? []);
  const known = places.map(({ project }) => project).filter(({ path }) => !path.startsWith(UNKNOWN_FOLDER));
  return {
    sessions: countSessions(places),
    first: times[0] ?? null,
    last: times.at(-1) ?? null,
    projects: [...new Set(known.map((project) => lastPart(projects.idOf(project))))].filter(Boolean),
    lesson: cover?.id ?? null,
    lesson_title: cover?.title ?? null,
    lesson_status: cover?.status ?? null,
    trend: countByPeriod(times, end, days, TREND_BARS),
    trend_days: days,
  };
}

/** Twice is enough on a model's word, or the user's. */
export function isRepeat({ sessions, sortedBy, isAnchored }: Theme): boolean {
  return sessions >= (sortedBy === 'model' || isAnchored ? 2 : MIN_SESSIONS);
}

/** How many turns of each week said one of the listed themes, oldest week first. The last week ends now. */
export function repeatsPerWeek({ themes }: Themes, now: number, weeks: number): { start: string; turns: number }[] {
  const listed = themes.filter((theme) => isRepeat(theme) && !theme.dismissed).slice(0, LISTED);
  const times = new Map(listed.flatMap(({ turns }) => turns.map(({ id, time }) => [id, time ?? ''])));
  return countByPeriod([...times.values()], now, 7, weeks).map((turns, at) => ({
    start: new Date(now - (weeks - at) * 7 * DAY_MS).toISOString(),
    turns,
  }));
}

/** The end of the history, and the days in each of the periods that span it. `items` are oldest first. */
export function periodsOf(items: { time: string | null }[], since = 0): { end: number; days: number } {
  const times = items.map(({ time }) => Date.parse(time ?? '')).filter((time) => time >= since);
  const [start = 0, end = 0] = [times[0], times.at(-1)];
  return { end, days: Math.floor((end - start) / DAY_MS / TREND_BARS) + 1 };
}

function countByPeriod(times: string[], end: number, days: number, periods: number): number[] {
  const ages = times.map((time) => Math.floor((end - Date.parse(time)) / (days * DAY_MS)));
  return Array.from({ length: periods }, (_, at) => ages.filter((age) => age === periods - 1 - at).length);
}
