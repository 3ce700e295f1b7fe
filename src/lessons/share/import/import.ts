// Brings over skill-extractor's state, which is only read. Running it again adds only what is new.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../../../../state/generated/config.js';
import type { Decision } from '../../../../state/generated/decision.js';
import { loadConfig } from '../../../config/load.js';
import { type Candidate, type Mined, toRecord } from '../../../core/candidate.js';
import { asList, asObject, asString, isObject, type Json } from '../../../core/json.js';
import { readJson, readJsonLines } from '../../../core/system/files.js';
import type { Workspace } from '../../../core/workspace.js';
import { exclusionsOf } from '../../../read/project/known.js';
import { countCandidates, getCandidate, saveCandidates } from '../../../store/candidates.js';
import { decisionJournal, hasDecision } from '../../../store/decisions.js';
import { candidateWithout, decisionWithout, lessonWithout } from '../../../store/erase/records.js';
import { appendRecords } from '../../../store/journal.js';
import { getLesson, lessonJournal } from '../../../store/lessons.js';
import type { Store } from '../../../store/store.js';
import { everForgotten } from '../../../store/tombstones.js';
import { plural } from '../../../text/cut.js';
import { createRedactor, type Redact } from '../../../text/redact/redact.js';
import { lessonFor } from '../../review/install.js';
import { importConfig } from './config.js';
import { adoptSkill, convertCandidate, convertDecision } from './records.js';
import { findExtractor, timerNotes } from './source.js';

const NOT_CARRIED = {
  'usage.jsonl': 'its spend does not count against the budgets here',
  'cursor.json': 'transcripts are read afresh',
  'mined_segments.json': 'transcripts are mined afresh, and duplicates merge',
};

export interface Imported {
  ok: true;
  action: 'import';
  candidates: number;
  pending: number;
  decisions: number;
  lessons: number;
  /** The keys that were set. */
  config: string[];
  /** Sentences: what, and why. */
  dropped: string[];
  /** What is left for the user to do. */
  notes: string[];
}

interface Extractor {
  state: string;
  redact: Redact;
  dropped: string[];
}

export function importExtractor(
  store: Store,
  workspace: Workspace,
  from: { folder?: string | undefined; config?: string | undefined },
): Imported {
  const { host, paths } = workspace;
  const { state, config: found } = findExtractor(host, from.folder);
  const dropped: string[] = [];
  const file = from.config ?? found;
  if (!file)
    dropped.push(
      'config: none was found, so no exclusions were carried over. It is in the checkout of skill-extractor: name it with --config',
    );
  // First, so that its exclusions apply to its candidates.
  const keys = file ? importConfig(workspace, file, dropped) : [];
  const config = loadConfig(host, paths);
  const counts = store.write(() =>
    importRecords(store, { ...workspace, config }, { state, redact: createRedactor(config), dropped }),
  );
  for (const [name, reason] of Object.entries(NOT_CARRIED))
    if (existsSync(join(state, name))) dropped.push(`${name}: ${reason}`);
  return { ok: true, action: 'import', ...counts, config: keys, dropped, notes: timerNotes(host) };
}

function importRecords(
  store: Store,
  workspace: Workspace,
  source: Extractor,
): Pick<Imported, 'candidates' | 'pending' | 'decisions' | 'lessons'> {
  const { redact, dropped } = source;
  const forgotten = everForgotten(store);
  const queued = readPending(source);
  const fresh = readCandidates(store, workspace, source, queued);
  const decisions = readTheirLines(source, 'decisions.jsonl').flatMap((old): Decision[] => {
    const candidate = fresh.get(asString(old.id));
    const decision = candidate && convertDecision(old, candidate, redact, workspace.host.now());
    if (!decision && (candidate || !getCandidate(store, asString(old.id))))
      dropped.push(
        `a decision on ${redact(asString(old.id))}: ${candidate ? 'it is no install or rejection' : 'its candidate was not imported'}`,
      );
    return decision ? [decisionWithout(decision, forgotten)] : [];
  });
  const last = new Map(decisions.map((decision) => [decision.id, decision]));

  let free = workspace.config.max_pending - countCandidates(store).pending;
  const bestFirst = [...fresh.values()].sort((a, b) => b.score.composite - a.score.composite);
  const candidates = bestFirst.map((candidate): Candidate => {
    const action = last.get(candidate.id)?.action;
    if (action) return { ...candidate, surfaced: true, status: action === 'install' ? 'installed' : 'rejected' };
    if (!queued.some(({ id }) => id === candidate.id)) return candidate;
    free -= 1;
    if (free < 0)
      dropped.push(`the place of ${candidate.name} in the queue: it is full, so the candidate is in scratch`);
    return free < 0 ? candidate : { ...candidate, surfaced: true, status: 'pending' };
  });
  const lessons = candidates
    .filter(({ id, status }) => status === 'installed' && !getLesson(store, id))
    .flatMap((candidate) => {
      const lesson = lessonFor(store, workspace, candidate, { form: 'skill', scope: 'global' });
      const adopted = adoptSkill(lesson, last.get(candidate.id) as Decision, redact);
      if (adopted && lessonWithout(adopted, forgotten)) return [adopted];
      dropped.push(
        `the installed file of ${candidate.name}: it is gone or holds private text, so the lesson is archived`,
      );
      return [{ ...lesson, status: 'archived' as const }];
    });

  // Candidates are written last, so an import that was cut off finds them missing and is done again.
  const unwritten = decisions.filter(({ decision }) => !hasDecision(store, decision));
  appendRecords(store, decisionJournal, unwritten);
  appendRecords(store, lessonJournal, lessons);
  saveCandidates(store, candidates);
  const pending = candidates.filter(({ status }) => status === 'pending').length;
  return { candidates: candidates.length, pending, decisions: decisions.length, lessons: lessons.length };
}

function readCandidates(
  store: Store,
  { config, host, paths }: Workspace,
  source: Extractor,
  queued: Json[],
): Map<string, Mined> {
  const forgotten = everForgotten(store);
  const fresh = new Map<string, Mined>();
  const latest = new Map([...readTheirLines(source, 'candidates.jsonl'), ...queued].map((old) => [old.id ?? old, old]));
  const counts = { 'no id, body or known category': 0, 'excluded or forgotten': 0 };
  // It names a project as Claude Code names its folders, with a hyphen for each separator.
  const hyphenate = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '-');
  const encoded = {
    scope: config.scope === 'all' ? 'all' : [config.scope].flat().map(hyphenate),
    exclude_projects: config.exclude_projects.map(hyphenate),
  } as Config;
  const [ofPaths, ofSlugs] = [config, encoded].map((each) => exclusionsOf({ host, paths, config: each }));
  for (const old of latest.values()) {
    const candidate = convertCandidate(old, source.redact, host.now());
    const project = candidate?.source.project ?? '';
    const isOut = (/[/\\]/.test(project) ? ofPaths : ofSlugs)?.covers(project);
    if (!candidate) counts['no id, body or known category'] += 1;
    else if (isOut || !candidateWithout(toRecord(candidate), forgotten)) counts['excluded or forgotten'] += 1;
    else if (!getCandidate(store, candidate.id)) fresh.set(candidate.id, candidate);
  }
  for (const [reason, count] of Object.entries(counts))
    if (count > 0) source.dropped.push(`${plural(count, 'candidate')}: ${reason}`);
  return fresh;
}

function readPending({ state, dropped }: Extractor): Json[] {
  const path = join(state, 'pending.json');
  const pending = existsSync(path) ? readJson(path) : [];
  if (pending === undefined) dropped.push('pending.json: it is not JSON, so its candidates are in scratch');
  return (Array.isArray(pending) ? pending : Object.values(asObject(pending)).flatMap(asList)).filter(isObject);
}

function readTheirLines({ state, dropped }: Extractor, name: string): Json[] {
  const lines = readJsonLines(join(state, name));
  const records = lines.filter(isObject);
  if (records.length < lines.length)
    dropped.push(`${plural(lines.length - records.length, 'line')} of ${name}: not JSON`);
  return records;
}
