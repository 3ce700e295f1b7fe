// Lists what the user keeps saying, for every surface, and keeps or dismisses it.

import { describeWritten, Instructions, type Written, writtenAt } from '../../agents/instructions/written.js';
import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import type { Candidate } from '../../core/candidate.js';
import { isMined } from '../../core/candidate.js';
import { lackOfSupport } from '../../core/eligibility.js';
import { SkillmineError } from '../../core/errors.js';
import { renderLines } from '../../core/render.js';
import { sessionKey } from '../../core/session-key.js';
import type { Theme, ThemeTurn } from '../../core/theme.js';
import { DAY_MS } from '../../core/time.js';
import type { Workspace } from '../../core/workspace.js';
import { coversOf } from '../../find/themes/covers.js';
import { kindOf, labelOf } from '../../find/themes/describe.js';
import { eachTheme, topThemes, turnsOfTheme } from '../../find/themes/load.js';
import { tasksAfter, usualSteps } from '../../find/themes/steps.js';
import { judgeTheme } from '../../find/themes/verdicts.js';
import { withChecks } from '../../mine/checks.js';
import { candidateOfTheme } from '../../mine/rules/themes.js';
import { exclusionsOf, knownProjects } from '../../read/project/known.js';
import { lastPart } from '../../read/project/paths.js';
import { candidatesOfTheme } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { timesInThemes } from '../../store/themes.js';
import { latestTurnTime } from '../../store/turns.js';
import { createRedactor } from '../../text/redact/redact.js';
import { decide } from './decide.js';

const LISTED = 20;
const AFTER_A_PASS = 3;
const DISMISSED = 'you dismissed the repeat that it came from';
const VERDICTS = { keep: 'kept', dismiss: 'dismissed', restore: undefined } as const;
const WEEK_MS = 7 * DAY_MS;
const TREND_WEEKS = 8;

export interface Repeat {
  id: string;
  /** In the user's own words, until a lesson gives it a title. */
  label: string;
  kind: 'request' | 'wish';
  sessions: number;
  turns: number;
  first: string | null;
  last: string | null;
  projects: string[];
  /** The id of the candidate or lesson that covers it, and what became of that. */
  lesson: string | null;
  lesson_title: string | null;
  lesson_status: Candidate['status'] | null;
  /** Where the user's own instructions say it already, and a sentence on that. */
  written: Written | null;
  written_note: string | null;
  dismissed: boolean;
  /** Turns in each of the last weeks of the history, oldest first. */
  trend: number[];
  /** The commands that usually followed, with placeholders. */
  steps: string[];
  /** Every turn, oldest first. `context` has the lines around it, and what the agent did next. */
  evidence: { quote: string; time: string | null; agent: string; session_id: string; context: string }[];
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
export function listRepeats(store: Store, workspace: Workspace, filter: RepeatFilter = {}): Repeat[] {
  const projects = knownProjects(workspace.paths);
  const exclusions = exclusionsOf(workspace);
  const redact = createRedactor(workspace.config);
  const wanted = filter.project?.toLowerCase();
  const counts = (turn: ThemeTurn): boolean =>
    !exclusions.coversAny({ ...turn, visited: [] }) &&
    (!wanted || `${projects.idOf(turn.project)}\n${turn.project.path}`.toLowerCase().includes(wanted)) &&
    (filter.since === undefined || Date.parse(turn.time ?? '') >= filter.since);
  const end = latestTurnTime(store) ?? workspace.host.now();

  const instructions = new Instructions(store, workspace);
  const repeats: Repeat[] = [];
  for (const theme of eachTheme(store)) {
    if (!filter.all && repeats.length >= LISTED) break;
    if (filter.id === undefined ? !filter.all && theme.verdict === 'dismissed' : filter.id !== theme.id) continue;
    const turns = turnsOfTheme(store, theme.id).filter(counts);
    const sessions = new Set(turns.map(sessionKey)).size;
    if (sessions < 2) continue;
    const typical = theme.sample.filter(counts);
    const sample = typical.length > 0 ? typical : turns;
    const [cover] = coversOf(store, theme);
    const isNamed = cover && cover.status !== 'rejected' && (cover.source.backend !== 'rules' || cover.edited);
    const times = turns.flatMap(({ time }) => time ?? []);
    const places = turns.map(({ project }) => project).filter(({ path }) => !path.startsWith(UNKNOWN_FOLDER));
    const written = writtenAt(instructions.findForTheme(labelOf(sample), sample));
    repeats.push({
      id: theme.id,
      label: redact(isNamed ? cover.title : typical.length === theme.sample.length ? theme.label : labelOf(sample)),
      kind: kindOf(sample),
      sessions,
      turns: turns.length,
      first: times[0] ?? null,
      last: times.at(-1) ?? null,
      projects: [...new Set(places.map((project) => lastPart(projects.idOf(project))))].filter(Boolean),
      lesson: cover?.id ?? null,
      lesson_title: cover?.title ?? null,
      lesson_status: cover?.status ?? null,
      written,
      written_note: written && describeWritten(written, sessions),
      dismissed: theme.verdict === 'dismissed',
      trend: countByWeek(times, end, TREND_WEEKS),
      steps: usualSteps(tasksAfter(store, sample).filter((task) => !exclusions.coversAny(task))).map(redact),
      evidence: turns.map((turn) => ({
        quote: redact(turn.quote),
        time: turn.time,
        agent: turn.agent,
        session_id: turn.session,
        context: exclusions.coversAny(turn) ? '' : redact(renderLines(turn.lines)),
      })),
    });
  }
  if (wanted !== undefined || filter.since !== undefined) repeats.sort((a, b) => b.sessions - a.sessions);
  // That a written rule has to be said again is the most pressing finding.
  const isIgnored = ({ written, dismissed }: Repeat): number => Number(written !== null && !dismissed);
  return [...repeats.slice(0, LISTED).sort((a, b) => isIgnored(b) - isIgnored(a)), ...repeats.slice(LISTED)];
}

export type TopRepeat = Pick<Repeat, 'id' | 'label' | 'sessions' | 'turns' | 'written_note'>;

/** What a pass prints: the head of `listRepeats`, without the cost of reading every turn. */
export function topRepeats(store: Store, workspace: Workspace): TopRepeat[] {
  const [redact, instructions] = [createRedactor(workspace.config), new Instructions(store, workspace)];
  return topThemes(store, LISTED)
    .map(({ id, label, sessions, turns, sample }) => {
      const written = writtenAt(instructions.findForTheme(label, sample));
      return { id, label: redact(label), sessions, turns, written_note: written && describeWritten(written, sessions) };
    })
    .sort((a, b) => Number(!a.written_note) - Number(!b.written_note))
    .slice(0, AFTER_A_PASS);
}

/** How many turns of each week said one of the listed themes, oldest week first. The last week ends now. */
export function repeatsPerWeek(store: Store, now: number, weeks: number): { start: string; turns: number }[] {
  const times = timesInThemes(
    store,
    topThemes(store, LISTED).map(({ id }) => id),
  );
  return countByWeek(times, now, weeks).map((turns, at) => ({
    start: new Date(now - (weeks - at) * WEEK_MS).toISOString(),
    turns,
  }));
}

/** Queues a candidate for the theme, however full the queue is. One that is installed or waiting already is returned as it is. */
export function keepTheme(store: Store, workspace: Workspace, reference: string): Candidate {
  return store.write(() => {
    const theme = findTheme(store, reference);
    const cover = coversOf(store, theme).find(({ status }) => status !== 'rejected');
    if (cover && cover.status !== 'scratch') {
      decideOn(store, workspace, theme, 'keep', []);
      return cover;
    }
    const candidate =
      isMined(cover) && !lackOfSupport(cover) ? cover : candidateOfTheme(store, theme, workspace.host.now());
    const queued: Candidate = { ...withChecks(store, workspace, candidate), status: 'pending', surfaced: true };
    decideOn(store, workspace, theme, 'keep', [queued]);
    return queued;
  });
}

/** It is no longer listed or mined, and the candidate that the rules wrote for it leaves the queue. */
export function dismissTheme(store: Store, workspace: Workspace, reference: string): string {
  return store.write(() => {
    const theme = findTheme(store, reference);
    const { id } = theme;
    const own = candidatesOfTheme(store, id).filter(isMined).filter(isUntouched);
    decideOn(
      store,
      workspace,
      theme,
      'dismiss',
      own.map((each) => ({ ...each, status: 'scratch', signals: { ...each.signals, doubt: DISMISSED } })),
    );
    return id;
  });
}

/** Takes a dismissal back. */
export function restoreTheme(store: Store, workspace: Workspace, reference: string): string {
  return store.write(() => {
    const theme = findTheme(store, reference);
    const { id } = theme;
    const held = candidatesOfTheme(store, id)
      .filter(isMined)
      .filter(({ signals }) => signals.doubt === DISMISSED);
    decideOn(
      store,
      workspace,
      theme,
      'restore',
      held.map(({ signals: { doubt: _, ...signals }, ...each }) => ({ ...each, signals })),
    );
    return id;
  });
}

/** A decision like any other, so that undo takes it back. */
function decideOn(
  store: Store,
  workspace: Workspace,
  { id, verdict, by }: Theme,
  verb: keyof typeof VERDICTS,
  candidates: Candidate[],
): void {
  decide(store, workspace, { action: `${verb}_repeat`, subject: { id, name: id }, theme: { verdict, by }, candidates });
  judgeTheme(store, id, VERDICTS[verb], 'user');
}

function isUntouched({ status, edited, source }: Candidate): boolean {
  return (status === 'scratch' || status === 'pending') && !edited && source.backend === 'rules';
}

function findTheme(store: Store, reference: string): Theme {
  const found = reference ? [...eachTheme(store)].filter(({ id }) => id.startsWith(reference)) : [];
  const [theme] = found;
  if (theme && found.length === 1) return theme;
  const fault = theme ? `"${reference}" is the start of several ids` : `No repeat has the id "${reference}"`;
  throw new SkillmineError(`${fault}. "skillmine repeats --all" lists them.`);
}

function countByWeek(times: string[], end: number, weeks: number): number[] {
  const ages = times.map((time) => Math.floor((end - Date.parse(time)) / WEEK_MS));
  return Array.from({ length: weeks }, (_, at) => ages.filter((age) => age === weeks - 1 - at).length);
}
