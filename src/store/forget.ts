import type { CandidateRecord } from '../../state/generated/candidate.js';
import type { Tombstone } from '../../state/generated/tombstone.js';
import { UsageError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { Exclusions } from '../read/project/exclusions.js';
import { knownProjects } from '../read/project/known.js';
import { candidateJournal } from './candidates.js';
import { erasureOfTombstones, type TombstoneTest } from './erase/erasure.js';
import { holds, needleFor } from './erase/needle.js';
import { findErased } from './erase/rows.js';
import { finishForgetting, listLeftovers, siftJournals, startForgetting } from './erase.js';
import { readJournal } from './journal.js';
import { listWorkplaces } from './projects.js';
import type { Store } from './store.js';

const MIN_CHARS = 2;
const MAX_CHARS = 2000;

export interface Subject {
  kind: Tombstone['kind'];
  value: string;
}

export interface Forgotten {
  tasks: number;
  moments: number;
  candidates: number;
  /** Taken out of candidates that stay, since other sessions support them too. */
  quotes: number;
  lessons: number;
  lesson_names: string[];
  /** Files that are deleted whole, since they cannot be searched. */
  leftovers: string[];
  /** Installed files of those lessons. They stay, and are the user's from now on. */
  installed_files: string[];
}

/** What `forget` would remove. It changes nothing. */
export function previewForget(store: Store, workspace: Workspace, subject: Subject): Forgotten {
  return plan(store, workspace, subject).summary;
}

/** A pass that is running need not be waited for: its gate sees the tombstone, and drops a reply that is on its way. */
export function forget(store: Store, workspace: Workspace, subject: Subject): Forgotten {
  const forgotten = store.write(() => {
    const { summary, tombstones } = plan(store, workspace, subject);
    startForgetting(store, tombstones);
    return summary;
  });
  finishForgetting(store);
  return forgotten;
}

function plan(store: Store, workspace: Workspace, subject: Subject): { summary: Forgotten; tombstones: Tombstone[] } {
  const { kind, value } = subject;
  // A session is matched whole, so a short id cannot take more than was meant.
  const least = kind === 'session' ? 1 : MIN_CHARS;
  const { length } = needleFor(value);
  if (length < least || length > MAX_CHARS)
    throw new UsageError(`--${kind} takes ${least} to ${MAX_CHARS} characters.`);
  const values = kind === 'project' ? spellingsOf(store, workspace, value) : [value];
  const tests = values.map((each): TombstoneTest => ({ v: 1, kind, until: '9999', ...needleFor(each) }));
  const erasure = erasureOfTombstones(tests);
  const [tasks, moments] = [findErased(store, 'tasks', erasure), findErased(store, 'moments', erasure)];
  const { candidates, lessons } = siftJournals(store, erasure);
  const gone = new Set(candidates.gone.map(({ id }) => id));
  const quotesIn = (records: CandidateRecord[]): number => {
    const latest = new Map(records.map(({ id, evidence }) => [id, gone.has(id) ? [] : evidence]));
    return [...latest.values()].flat().length;
  };
  const summary: Forgotten = {
    tasks: tasks.length,
    moments: moments.length,
    candidates: gone.size,
    quotes: quotesIn(readJournal(store, candidateJournal)) - quotesIn(candidates.kept),
    lessons: lessons.gone.length,
    lesson_names: lessons.gone.map(({ name }) => name),
    leftovers: listLeftovers(store),
    installed_files: lessons.gone.flatMap(({ targets }) => targets.map(({ path }) => path)),
  };
  const rows = [...tasks, ...moments];
  // A transcript's clock may be ahead of this one.
  const until = [...rows.map(({ time }) => time), new Date(workspace.host.now()).toISOString()].sort().at(-1) as string;
  return {
    summary,
    tombstones: tests.map((test, index) => ({ ...test, until, ids: index === 0 ? rows.map(({ id }) => id) : [] })),
  };
}

/** A project is named as in `exclude_projects`, and so takes in its worktrees, and the folder behind a link. */
function spellingsOf(store: Store, { host, paths }: Workspace, typed: string): string[] {
  const exclusions = new Exclusions({ scope: 'all', exclude_projects: [typed] }, host.home, knownProjects(paths));
  const folders = listWorkplaces(store)
    .filter((place) => place.path && exclusions.entriesFor(place).length > 0)
    .map(({ path }) => `${path}/`);
  const needle = needleFor(typed);
  const others = [...new Set(folders)].filter((folder) => !holds(folder, needle));
  return [typed, ...others.filter((folder) => !others.some((other) => other !== folder && folder.startsWith(other)))];
}
