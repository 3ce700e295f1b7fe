import { FORMS } from '../../agents/forms/table.js';
import { groupBy, uniqueBy } from '../../core/group.js';
import { themesOf } from '../../mine/themes.js';
import { listLessons, standingRevisions } from '../../store/lessons.js';
import { type Observed, observe } from './observe.js';
// Gathers, for each active lesson, all that is on record about it.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Observation } from '../../../state/generated/observation.js';
import type { Workspace } from '../../core/workspace.js';
import { exclusionsOf, knownProjects } from '../../read/project/known.js';
import { partitionOf } from '../../read/project/projects.js';
import { type InjectionRow, listInjections } from '../../store/activity.js';
import type { Store } from '../../store/store.js';
import { Sessions, type Span } from './sessions.js';

export interface TrackRecord {
  lesson: Lesson;
  /** It does a job that the user asks for. To ask is then no correction. */
  isJob: boolean;
  installed: number;
  /** Since when it has said what it says now, in its present form. */
  revised: number;
  /** Since when it has had its present form and scope. */
  formed: number;
  /** In its scope. After the install, only those that it could reach: of its agents, and while it was not archived. */
  sessions: Sessions;
  /** These four are since it was `formed`. `tasks` are those that it was loaded in or injected into. */
  loads: Observation[];
  recalls: InjectionRow[];
  blocks: InjectionRow[];
  tasks: Observation[];
  /** In those sessions, before and since, oldest first. */
  corrections: Observed[];
  /** Where the user said it outside its project. */
  elsewhere: Observed[];
}

/** Newest lesson first. What is new is written to the journal of observations on the way. */
export function gatherRecords(store: Store, workspace: Workspace): TrackRecord[] {
  const lessons = listLessons(store, { status: 'active' });
  if (lessons.length === 0) return [];
  const injections = listInjections(store);
  const [known, exclusions] = [knownProjects(workspace.paths), exclusionsOf(workspace)];
  const history = lessons.some(({ revision }) => revision > 1) ? standingRevisions(store) : new Map<string, Lesson[]>();
  const loaded = themesOf(store, workspace);
  const jobs = new Set(
    loaded.themes.flatMap(({ kind, sortedBy, lessons: own }) =>
      kind === 'request' && sortedBy === 'model' ? own.map(({ id }) => id) : [],
    ),
  );
  const observations = observe(store, lessons, history, injections, loaded, workspace.host.now()).flatMap((each) => {
    const [id, path] = [each.project_id, each.project.replace(/\/$/, '')];
    return exclusions.covers(path, id) ? [] : { ...each, project_id: known.idOf({ id, path }) };
  });
  const observed = groupBy(observations, ({ lesson = '' }) => lesson);
  const injected = groupBy(injections, ({ lesson }) => lesson);
  const allSessions = observed.get('') ?? [];
  const agents = [...new Set(observations.map(({ agent }) => agent))];
  const shared = new Map<string, Sessions>();

  return lessons.map((lesson) => {
    const partition = partitionOf(known, lesson);
    const installed = Date.parse(lesson.installed);
    const pauses = pausesIn(history.get(lesson.id) ?? []);
    const unreached = agents.filter((agent) => !reaches(workspace, lesson, agent));
    const isInScope = ({ project_id: project }: Observation): boolean => partition === '' || project === partition;
    const counts = (each: Observation): boolean =>
      isInScope(each) && (!unreached.includes(each.agent) || Date.parse(each.time) < installed);
    const isPaused = ({ time }: Observation): boolean =>
      pauses.some(([from, to]) => from <= Date.parse(time) && Date.parse(time) < to);
    // Most lessons count the same sessions.
    const key = JSON.stringify([partition, pauses, unreached.length > 0 && [unreached, installed]]);
    const sessions = shared.get(key) ?? new Sessions(allSessions.filter(counts), pauses);
    shared.set(key, sessions);
    const all = (observed.get(lesson.id) ?? []).sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
    const own = all.filter((each) => counts(each) && !isPaused(each));
    const formed = unchangedSince(lesson, history.get(lesson.id) ?? [], ({ form, scope }) => `${form} ${scope}`);
    const isSince = ({ time }: { time: string }): boolean => Date.parse(time) >= formed;
    const hooks = (injected.get(lesson.id) ?? []).filter(isSince);
    const uses = own.filter((each) => each.kind !== 'corrected' && isSince(each));
    return {
      lesson,
      isJob: lesson.form === 'command' || (lesson.form === 'skill' && jobs.has(lesson.id)),
      installed,
      revised: unchangedSince(lesson, history.get(lesson.id) ?? [], wordingOf),
      formed,
      sessions,
      elsewhere: all.filter((each) => each.kind === 'corrected' && !isInScope(each)),
      loads: uses.filter(({ kind }) => kind === 'loaded'),
      recalls: hooks.filter(({ event }) => event === 'recall'),
      blocks: hooks.filter(({ event }) => event === 'guard'),
      tasks: uniqueBy(uses, ({ source }) => source),
      corrections: own.filter(({ kind }) => kind === 'corrected'),
    };
  });
}

/** A file reaches only the agents that it was installed for. A folder may be read by any. */
function reaches({ agents }: Workspace, { form, agents: targets = [] }: Lesson, name: string): boolean {
  const isKnown = (target: string): boolean => agents.some((agent) => agent.name === target && agent.install);
  return !FORMS[form].place || targets.includes(name) || !isKnown(name) || !targets.every(isKnown);
}

/** The times for which it was archived. */
function pausesIn(history: Lesson[]): Span[] {
  return history.flatMap(({ status, updated }, at): Span[] => {
    const next = history[at + 1];
    return status !== 'active' && next ? [[Date.parse(updated), Date.parse(next.updated)]] : [];
  });
}

/** A change that was taken back does not count as one. */
function unchangedSince(lesson: Lesson, history: Lesson[], aspect: (lesson: Lesson) => string): number {
  const first = history.find((each) => each.installed === lesson.installed && aspect(each) === aspect(lesson));
  return Date.parse(first && first.revision > 1 ? first.updated : lesson.installed);
}

function wordingOf(lesson: Lesson): string {
  const { form, scope, title, description, trigger, body, response_guard: guard, files, check } = lesson;
  return JSON.stringify([form, scope, title, description, trigger, body, guard, files, check]);
}
