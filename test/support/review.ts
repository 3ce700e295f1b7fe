import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fromRecord } from '../../src/core/candidate.js';
import { reviseLesson } from '../../src/lessons/review/lessons.js';
import { saveCandidates } from '../../src/store/candidates.js';
import { withStore } from '../../src/store/open.js';
import { createMachine } from './machine.js';
import { scratchDir, writeFile } from './scratch.js';

/** A machine that has Claude Code, Codex and a project, and whose queue the test fills. */
export function createReviewer(config = {}) {
  const machine = createMachine(config);
  const project = join(machine.home, 'café shop');
  for (const folder of ['.claude', '.codex', 'café shop']) mkdirSync(join(machine.home, folder));
  let count = 0;
  const reviewer = {
    ...machine,
    project,
    at: (...parts) => join(machine.home, ...parts),
    /** Calls a function of the review module. */
    call: (action, ...args) => withStore(machine.workspace(), (store) => action(store, machine.workspace(), ...args)),
    /** Adds a pending candidate, and returns its id. */
    async queue(changes = {}) {
      count += 1;
      const candidate = candidateFor(project, { id: `c${count}000`, ...changes });
      await reviewer.call((store) => saveCandidates(store, [fromRecord(candidate)]));
      return candidate.id;
    },
    editsFile: (edits) => writeFile(join(scratchDir(), 'edits.json'), JSON.stringify(edits)),
  };
  return reviewer;
}

export function candidateFor(project, changes = {}) {
  const name = changes.name ?? 'use-pnpm';
  const place = { agent: 'claude_code', project, session_id: 's1' };
  return {
    v: 1,
    id: 'c1000',
    key: name,
    created: '2026-01-05T10:00:00.000Z',
    name,
    category: 'preference',
    title: 'Use pnpm',
    description: 'Install packages with pnpm. Use when adding a dependency.',
    trigger: 'Adding a dependency',
    body: 'Run `pnpm add <name>`.',
    tags: ['pnpm'],
    scope: 'global',
    trace_outcome: 'success',
    outcome_reason: '',
    score: { confidence: 0.8, utility: 0.8, outcome_quality: 0.7, composite: 0.8 },
    signals: { llm_confidence: 0.9, llm_utility: 0.8 },
    source: { ...place, segment: 't1' },
    status: 'pending',
    surfaced: true,
    occurrences: 1,
    evidence: [
      {
        ...place,
        quote: 'no, pnpm here',
        file: '/t.jsonl',
        offset: 0,
        time: null,
        origin: 'claude_code',
        voice: 'user',
      },
    ],
    ...changes,
  };
}

export const editLesson = (store, workspace, id, edits, options = {}) =>
  reviseLesson(store, workspace, id, { ...options, action: 'edit', edits });
export const moveLesson = (store, workspace, id, action, options = {}) =>
  reviseLesson(store, workspace, id, { ...options, action });
export const mendLesson = (store, workspace, id, options = {}) => moveLesson(store, workspace, id, 'mend', options);
