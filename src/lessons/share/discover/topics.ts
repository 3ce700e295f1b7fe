// Search words from what recurs in the user's work. They are only suggested: the user sees them before any is sent.

import { provenanceOf } from '../../../core/material.js';
import type { Provenance } from '../../../core/moment.js';
import type { Workspace } from '../../../core/workspace.js';
import { projectName } from '../../../read/project/identify.js';
import { exclusionsOf } from '../../../read/project/known.js';
import { listCandidates } from '../../../store/candidates.js';
import { latestTasks } from '../../../store/sessions.js';
import type { Store } from '../../../store/store.js';
import { createRedactor } from '../../../text/redact/redact.js';
import { isRoutine, parseCommands } from '../../../text/shell/parse.js';

const TASKS_READ = 2000;
const MIN_SESSIONS = 2;
const MAX_TOPICS = 5;
/** A bare word. Paths, addresses and the names of the user's own scripts have other characters. */
const PLAIN_WORD = /^\p{L}[\p{L}\p{N}-]{1,29}$/u;
const RUNNER = /^(?:npx|bunx|uvx)$/;
/** Everybody runs these, so they say nothing of what the user works on. */
const COMMONPLACE =
  /^(?:git|gh|npm|node|python3?|pip3?|bash|sh|zsh|make|curl|wget|rm|cp|mv|ln|chmod|kill|pkill|tar|open|source|xargs|tee|skillmine|claude|codex)$/;

interface Topic {
  word: string;
  sessions: number;
}

/** The programs that were run, and the tags of what was mined, by the number of sessions. */
export function suggestTopics(store: Store, workspace: Workspace): Topic[] {
  const [redact, exclusions] = [createRedactor(workspace.config), exclusionsOf(workspace)];
  const sessionsOf = new Map<string, Set<string>>();
  const projects = new Set<string>();
  const note = (words: string[], place: Provenance): void => {
    const { project, session } = place;
    projects.add(projectName(project).toLowerCase());
    for (const word of exclusions.coversAny(place) ? [] : words.filter((each) => PLAIN_WORD.test(each)))
      sessionsOf.set(word, (sessionsOf.get(word) ?? new Set<string>()).add(session));
  };
  for (const task of latestTasks(store, TASKS_READ)) {
    const programs = task.steps.flatMap(({ kind, text }) => (kind === 'command' ? programsIn(text) : []));
    note(programs, task);
  }
  for (const { tags, evidence, status } of listCandidates(store)) {
    const words = tags.map((tag) => tag.toLowerCase());
    for (const entry of status === 'rejected' ? [] : evidence) note(words, provenanceOf(entry));
  }
  return [...sessionsOf]
    .map(([word, sessions]) => ({ word, sessions: sessions.size }))
    .filter(({ word, sessions }) => sessions >= MIN_SESSIONS && !COMMONPLACE.test(word) && !projects.has(word))
    .filter(({ word }) => redact(word) === word)
    .sort((a, b) => b.sessions - a.sessions || a.word.localeCompare(b.word))
    .slice(0, MAX_TOPICS);
}

function programsIn(line: string): string[] {
  return parseCommands(line)
    .filter((command) => !isRoutine(command) && !line.includes(`/${command.program}`))
    .map(({ program, args }) => (RUNNER.test(program) ? (args.find((arg) => !arg.startsWith('-')) ?? '') : program));
}
