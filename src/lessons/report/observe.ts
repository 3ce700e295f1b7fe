import { callsLesson } from '../../find/themes/lessons.js';
import type { Themes } from '../../find/themes/load.js';
import {
  type InjectionRow,
  listHeadedTasks,
  listObservations,
  listSessions,
  listSkillLoads,
  type Occasion,
  saveObservations,
  type TaskRow,
  tasksOfSession,
} from '../../store/activity.js';
// Copies what the report counts from the index to its journal.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Observation } from '../../../state/generated/observation.js';
import { FORMS } from '../../agents/forms/table.js';
import { digest } from '../../core/digest.js';
import { groupBy } from '../../core/group.js';
import { sessionKey } from '../../core/session-key.js';
import { knownProjects } from '../../read/project/known.js';
import { partitionOf } from '../../read/project/projects.js';
import type { Store } from '../../store/store.js';

/** A hook runs a moment before or after its prompt is written to the transcript. */
const HOOK_SKEW_MS = 10_000;

/** A correction has its words while the index or a candidate holds them. */
export type Observed = Observation & { quote?: string };

/** Records what is new or has changed, and returns all that stands. `history` has each lesson's revisions. */
export function observe(
  store: Store,
  lessons: Lesson[],
  history: Map<string, Lesson[]>,
  injections: InjectionRow[],
  { themes, turns, waiting }: Themes,
  now: number,
): Observed[] {
  const unsorted = new Set(waiting.map(sessionKey));
  return store.write(() => {
    const known = new Map(listObservations(store).map((each) => [each.id, each]));
    const changed = new Map<string, Observation>();
    const note = (observation: Observation): void => {
      if (JSON.stringify(known.get(observation.id)) === JSON.stringify(observation)) return;
      known.set(observation.id, observation);
      changed.set(observation.id, observation);
    };
    // Words with no time keep the one that they were first given, however often they are read again.
    const place = (id: string, kind: Observation['kind'], at: Omit<Occasion, 'id'>, seen: number): Observation => ({
      v: 1,
      id,
      kind,
      agent: at.agent,
      session: at.session,
      project_id: at.project_id,
      project: at.project_path ? `${at.project_path}/` : at.file,
      time: isoTime(at.time) ?? known.get(id)?.time ?? new Date(seen || now).toISOString(),
    });
    const ofLesson = (kind: Observation['kind'], lesson: string, at: Occasion, seen = now): Observation => ({
      ...place(digest(kind, lesson, at.id), kind, at, seen),
      lesson,
      source: at.id,
    });

    const lastSeen = new Map<string, number>();
    for (const row of listSessions(store)) {
      const { success, meh, failure, seen } = row;
      const session = place(digest(sessionKey(row), row.project_id), 'session', row, seen);
      const until = isoTime(row.until) ?? (seen ? new Date(seen).toISOString() : session.time);
      note({
        ...session,
        until,
        unmined: unsorted.has(sessionKey(row)),
        ...(row.typed === 0 && { typed: false }),
        tasks: { success, meh, failure },
      });
      lastSeen.set(sessionKey(row), seen || now);
    }
    for (const [lesson, task] of findLoads(store, lessons, history)) {
      const load = ofLesson('loaded', lesson.id, task, lastSeen.get(sessionKey(task)));
      if (load.time >= lesson.installed) note({ ...load, outcome: task.outcome });
    }
    for (const [lesson, task] of findInjected(store, injections))
      note({ ...ofLesson('injected', lesson, task), outcome: task.outcome });

    const quotes = new Map<string, string>();
    for (const { lessons: own, turns: said } of themes) {
      for (const { id, installed } of own)
        for (const turn of said.filter(({ waits }) => !waits)) {
          // A quote that outlived its turn was said before the install.
          const seen = Math.min(turn.added || Date.parse(installed) - 1, lastSeen.get(sessionKey(turn)) ?? now);
          const at = { ...turn, project_id: turn.project.id || turn.project.path, project_path: turn.project.path };
          const correction = ofLesson('corrected', id, at, seen);
          if (!known.has(correction.id)) note(correction);
          quotes.set(correction.id, turn.quote);
        }
    }
    saveObservations(store, [...changed.values()]);
    const present = new Set(turns.map(({ id }) => id));
    // The journal vouches for a correction whose turn is gone. One whose turn is there must still be found in it.
    return [...known.values()].flatMap((each): Observed[] => {
      if (each.kind !== 'corrected') return [each];
      const quote = quotes.get(each.id);
      if (quote !== undefined) return [{ ...each, quote }];
      return present.has(each.source ?? '') ? [] : [each];
    });
  });
}

/** A plugin's skills go by "plugin:name". */
function bareSkillName(name: string): string {
  return name.slice(name.lastIndexOf(':') + 1).toLowerCase();
}

function findLoads(store: Store, lessons: Lesson[], history: Map<string, Lesson[]>): [Lesson, TaskRow][] {
  const projects = knownProjects(store.paths);
  const skills = lessons.filter(({ form }) => FORMS[form].load === 'named');
  const named = groupBy(skills, ({ name }) => name);
  for (const lesson of skills)
    for (const { name } of history.get(lesson.id) ?? []) if (!named.has(name)) named.set(name, [lesson]);
  const expanded = listHeadedTasks(store).flatMap((task) =>
    skills.flatMap((lesson) => (callsLesson(task.request, lesson) ? { ...task, skill: lesson.name } : [])),
  );
  return [...listSkillLoads(store), ...expanded].flatMap((task): [Lesson, TaskRow][] => {
    const namesakes = named.get(bareSkillName(task.skill)) ?? [];
    const lesson =
      namesakes.find(
        (each) => partitionOf(projects, each) === projects.idOf({ id: task.project_id, path: task.project_path }),
      ) ?? namesakes.find(({ scope }) => scope === 'global');
    return lesson ? [[lesson, task]] : [];
  });
}

function findInjected(store: Store, injections: InjectionRow[]): [string, TaskRow][] {
  const recalls = injections.filter(({ event }) => event === 'recall');
  return [...groupBy(recalls, sessionKey).values()].flatMap((ofSession) => {
    const [{ agent, session }] = ofSession as [InjectionRow];
    const tasks = tasksOfSession(store, agent, session);
    return ofSession.flatMap(({ lesson, time }): [string, TaskRow][] => {
      const lead = (task: TaskRow): number => Date.parse(task.time ?? '') - Date.parse(time);
      const near = tasks.filter((task) => Math.abs(lead(task)) <= HOOK_SKEW_MS);
      const task =
        near.sort((a, b) => Math.abs(lead(a)) - Math.abs(lead(b)))[0] ?? tasks.findLast((each) => lead(each) <= 0);
      return task ? [[lesson, task]] : [];
    });
  });
}

function isoTime(time: string | null): string | undefined {
  const parsed = Date.parse(time ?? '');
  return Number.isNaN(parsed) ? undefined : new Date(parsed).toISOString();
}
