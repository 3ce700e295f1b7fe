// Gathers, for each active lesson, all that is on record about it.

import type { Lesson } from '../../state/generated/lesson.js';
import type { Observation } from '../../state/generated/observation.js';
import { groupBy } from '../model/group.js';
import type { Workspace } from '../model/workspace.js';
import { exclusionsOf, knownProjects } from '../project/known.js';
import { partitionOf } from '../project/projects.js';
import { type InjectionRow, listInjections } from '../store/activity.js';
import { readJournal } from '../store/history.js';
import { lessonJournal, listLessons } from '../store/lessons.js';
import type { Store } from '../store/store.js';
import { observe } from './observe.js';
import { Sessions } from './sessions.js';

export interface TrackRecord {
  lesson: Lesson;
  installed: number;
  /** Since when it has said what it says now, in its present form, without a break. */
  revised: number;
  /** Since when it has had its present form. */
  formed: number;
  sessions: Sessions;
  /** These four are since the install. `tasks` are those that it was loaded in or injected into. */
  loads: Observation[];
  recalls: InjectionRow[];
  blocks: InjectionRow[];
  tasks: Observation[];
  /** Before and since, oldest first. */
  corrections: Observation[];
}

/** Newest lesson first. What is new is written to the journal of observations on the way. */
export function gatherRecords(store: Store, workspace: Workspace): TrackRecord[] {
  const lessons = listLessons(store, { status: 'active' });
  if (lessons.length === 0) return [];
  const injections = listInjections(store);
  const [known, exclusions] = [knownProjects(workspace.paths), exclusionsOf(workspace)];
  const observations = observe(store, lessons, injections, workspace.host.now()).flatMap((each) => {
    const [id, path] = [each.project_id, each.project.replace(/\/$/, '')];
    return exclusions.covers(path, id) ? [] : { ...each, project_id: known.idOf({ id, path }) };
  });
  const observed = groupBy(observations, ({ lesson = '' }) => lesson);
  const injected = groupBy(injections, ({ lesson }) => lesson);
  const history = groupBy(
    lessons.some(({ revision }) => revision > 1) ? readJournal(store, lessonJournal) : [],
    ({ id }) => id,
  );

  const everywhere = new Sessions(observed.get('') ?? []);
  const byProject = groupBy(observed.get('') ?? [], ({ project_id: project }) => project);
  const projects = new Map([...byProject].map(([project, sessions]) => [project, new Sessions(sessions)]));

  return lessons.map((lesson) => {
    const partition = partitionOf(known, lesson);
    const isGlobal = partition === '';
    const own = (observed.get(lesson.id) ?? [])
      .filter(({ project_id: project }) => isGlobal || project === partition)
      .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
    const installed = Date.parse(lesson.installed);
    const isSince = ({ time }: { time: string }): boolean => Date.parse(time) >= installed;
    const hooks = (injected.get(lesson.id) ?? []).filter(isSince);
    const uses = own.filter((each) => each.kind !== 'corrected' && isSince(each));
    return {
      lesson,
      installed,
      revised: unchangedSince(lesson, history.get(lesson.id) ?? [], wordingOf),
      formed: unchangedSince(lesson, history.get(lesson.id) ?? [], ({ form }) => form),
      sessions: isGlobal ? everywhere : (projects.get(partition) ?? new Sessions([])),
      loads: uses.filter(({ kind }) => kind === 'loaded'),
      recalls: hooks.filter(({ event }) => event === 'recall'),
      blocks: hooks.filter(({ event }) => event === 'guard'),
      tasks: [...new Map(uses.map((each) => [each.source, each])).values()],
      corrections: own.filter(({ kind }) => kind === 'corrected'),
    };
  });
}

/** A change that was undone does not count as one. */
function unchangedSince(lesson: Lesson, history: Lesson[], aspect: (lesson: Lesson) => string): number {
  const unbroken = history.slice(history.findLastIndex(({ status }) => status !== 'active') + 1);
  const first = unbroken.find((each) => aspect(each) === aspect(lesson));
  return Date.parse(first && first.revision > 1 ? first.updated : lesson.installed);
}

function wordingOf({ form, scope, title, description, trigger, body, response_guard: guard, files }: Lesson): string {
  return JSON.stringify([form, scope, title, description, trigger, body, guard, files]);
}
