import type { Grave } from '../forget/grave.js';
import { needleFor } from '../forget/needle.js';
import { callWithout, candidateWithout, concerns, decisionWithout, lessonWithout, sift } from '../forget/remains.js';
import { SkillmineError, UsageError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { candidateJournal } from './candidates.js';
import { decisionJournal } from './decisions.js';
import { eraseFromFiles, eraseFromIndex, findInIndex, listLeftovers, rewriteJournal } from './erase.js';
import { readJournal } from './history.js';
import { appendRecords, type Journal } from './journal.js';
import { usageJournal } from './ledger.js';
import { lessonJournal } from './lessons.js';
import { acquireLock } from './lock.js';
import { JOURNALS } from './open.js';
import type { Store } from './store.js';
import { tombstoneJournal } from './tombstones.js';

const MIN_CHARS = 2;
const MAX_CHARS = 2000;
const WAIT_FOR_PASS_MS = 10_000;
const SIFTED_HERE: Journal<unknown>[] = [
  tombstoneJournal,
  usageJournal,
  decisionJournal,
  lessonJournal,
  candidateJournal,
];

export interface Material {
  kind: Grave['kind'];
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

interface Plan {
  summary: Forgotten;
  carryOut(): void;
}

/** What `forget` would remove. It changes nothing. */
export function previewForget(store: Store, workspace: Workspace, material: Material): Forgotten {
  return plan(store, workspace, material).summary;
}

/** If it is cut short, running it again completes it. */
export function forget(store: Store, workspace: Workspace, material: Material): Forgotten {
  // A call that is under way would write its moments' words back.
  const release = acquireLock(workspace.paths, 'miner', WAIT_FOR_PASS_MS);
  if (!release) throw new SkillmineError('A pass is running, so nothing was forgotten. Try again when it has ended.');
  try {
    const forgotten = store.write(() => {
      const { summary, carryOut } = plan(store, workspace, material);
      carryOut();
      return summary;
    });
    store.scrub();
    return forgotten;
  } finally {
    release();
  }
}

function plan(store: Store, { host }: Workspace, { kind, value }: Material): Plan {
  const needle = needleFor(value);
  // A session is matched whole, so a short id cannot take more than was meant.
  const least = kind === 'session' ? 1 : MIN_CHARS;
  if (needle.length < least || needle.length > MAX_CHARS)
    throw new UsageError(`--${kind} takes ${least} to ${MAX_CHARS} characters.`);
  const grave: Grave = { v: 1, kind, until: '9999', ...needle };
  const { tasks, moments, latest } = findInIndex(store, grave);

  const history = readJournal(store, candidateJournal);
  const candidates = sift(history, (candidate) => candidateWithout(candidate, grave));
  const gone = new Set(candidates.gone.map(({ id }) => id));
  const lessons = sift(readJournal(store, lessonJournal), (lesson) =>
    gone.has(lesson.id) ? null : lessonWithout(lesson, grave),
  );
  const quotesIn = (records: typeof history): number =>
    [...new Map(records.map(({ id, evidence }) => [id, gone.has(id) ? 0 : evidence.length])).values()].reduce(
      (a, b) => a + b,
      0,
    );
  const summary: Forgotten = {
    tasks: tasks.length,
    moments: moments.length,
    candidates: gone.size,
    quotes: quotesIn(history) - quotesIn(candidates.kept),
    lessons: lessons.gone.length,
    lesson_names: lessons.gone.map(({ name }) => name),
    leftovers: listLeftovers(store),
    installed_files: lessons.gone.flatMap(({ targets }) => targets.map(({ path }) => path)),
  };

  const carryOut = (): void => {
    // A transcript's clock may be ahead of this one.
    const until = [latest, new Date(host.now()).toISOString()].sort().at(-1) as string;
    appendRecords(store, tombstoneJournal, [{ ...grave, until, ids: [...tasks, ...moments] }]);
    const lost = new Set([...gone, ...lessons.gone.map(({ id }) => id)]);
    const decisions = readJournal(store, decisionJournal).filter(({ id }) => !lost.has(id));
    rewriteJournal(
      store,
      decisionJournal,
      decisions.map((decision) => decisionWithout(decision, grave)),
    );
    rewriteJournal(
      store,
      usageJournal,
      readJournal(store, usageJournal).map((call) => callWithout(call, grave)),
    );
    for (const journal of JOURNALS.filter((each) => !SIFTED_HERE.includes(each)))
      rewriteJournal(
        store,
        journal,
        readJournal(store, journal).filter((record) => !concerns(record, grave)),
      );
    rewriteJournal(store, lessonJournal, lessons.kept);
    // Last, since a second run finds the decisions and lessons by way of the candidates.
    rewriteJournal(store, candidateJournal, candidates.kept);
    eraseFromIndex(store, grave);
    eraseFromFiles(store, grave);
  };
  return { summary, carryOut };
}
