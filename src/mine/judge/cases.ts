// Chooses the past tasks that a lesson is replayed against.

import type { Candidate } from '../../model/candidate.js';
import { materialOfTask, provenanceOf } from '../../model/material.js';
import { knownProjects } from '../../project/known.js';
import { latestTasks, type PastTask } from '../../store/past-tasks.js';
import { conceptsOf } from '../../text/terms.js';
import type { JudgeContext } from './prompt.js';

/** Bounds the work, whatever the size of the history. */
const TASKS_SEARCHED = 3000;
const SEARCHED_CHARS = 1500;
const CASES_PER_LESSON = 3;
const MIN_SHARED_WORDS = 2;

/** Returns a function that gives a lesson's nearest tasks, one a session, from sessions that it was not mined from. */
export function createCaseFinder({ gate, lane }: JudgeContext): (lesson: Candidate) => PastTask[] {
  const projects = knownProjects(gate.store.paths);
  const tasks = latestTasks(gate.store, TASKS_SEARCHED)
    .filter((task) => gate.allows(lane.route, materialOfTask(task)))
    .map((task) => {
      const text = [task.request, ...task.steps.map((step) => step.text)].join('\n');
      return { task, words: new Set(conceptsOf(text.slice(0, SEARCHED_CHARS))) };
    });
  const counts = new Map<string, number>();
  for (const { words } of tasks) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const rarity = (word: string): number => Math.log(1 + tasks.length / (counts.get(word) ?? 1));

  return ({ title, description, trigger, scope, evidence }) => {
    const wanted = [...new Set(conceptsOf([title, description, trigger].join('\n')))];
    const sessions = new Set(evidence.map((entry) => `${entry.agent}\0${entry.session_id}`));
    const isInScope = (task: PastTask): boolean =>
      scope === 'global' ||
      evidence.some((entry) => projects.idOf(provenanceOf(entry).project) === projects.idOf(task.project));
    const ranked = tasks
      .map(({ task, words }) => ({ task, size: words.size, shared: wanted.filter((word) => words.has(word)) }))
      .filter(({ task, shared }) => shared.length >= MIN_SHARED_WORDS && isInScope(task))
      // A long task shares words with everything.
      .map(({ task, size, shared }) => ({
        task,
        nearness: shared.reduce((sum, word) => sum + rarity(word), 0) / size ** 0.25,
      }))
      .sort((a, b) => b.nearness - a.nearness);
    const cases: PastTask[] = [];
    for (const { task } of ranked) {
      const session = `${task.agent}\0${task.session}`;
      if (cases.length < CASES_PER_LESSON && !sessions.has(session)) cases.push(task);
      sessions.add(session);
    }
    return cases;
  };
}
