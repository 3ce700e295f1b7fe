// candidates.jsonl, and pending.jsonl, which is derived from it.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type CandidateRecord, validateCandidateRecord } from '../../state/generated/candidate.js';
import type { Config } from '../../state/generated/config.js';
import { type Candidate, fromRecord, isMined, type Mined, type Proposed, toRecord } from '../core/candidate.js';
import { isUnaskedAutomation, lackOfSupport } from '../core/eligibility.js';
import { termsOf } from '../text/terms.js';
import { appendDurably, replaceDurably } from './files.js';
import { appendRecords, type Journal } from './journal.js';
import type { Store } from './store.js';

/** No mined name holds a colon, so no draft can have the key of a proposal. */
export const PROPOSAL_KEY = 'proposal:';
const MAX_QUERY_TERMS = 400;
/** Only for sorting: proposals, and what the user asked to import, come before any mined lesson. */
const UNSCORED = { composite: 2, confidence: 0, utility: 0 };

export interface CandidateCounts {
  /** Every candidate, whatever became of it. */
  scratch: number;
  pending: number;
  /** An applied proposal has this status too, but adds no lesson and is not counted. */
  installed: number;
  decided: number;
}

export const candidateJournal: Journal<CandidateRecord> = {
  name: 'candidates.jsonl',
  isRecord: validateCandidateRecord,
  clear:
    "DELETE FROM candidates; DELETE FROM citations; INSERT INTO candidate_words (candidate_words) VALUES ('delete-all')",
  index: indexCandidate,
  afterIndexing: syncPendingFile,
};

export function saveCandidates(store: Store, candidates: Candidate[]): void {
  appendRecords(store, candidateJournal, candidates.map(toRecord));
}

export function getCandidate(store: Store, id: string): Candidate | undefined {
  return select(store, 'WHERE id = ?', id)[0];
}

/** By a whole id, else by the start of an id or by name. More than one means that the reference is ambiguous. */
export function findCandidates(store: Store, reference: string): Candidate[] {
  const exact = getCandidate(store, reference);
  if (exact || !reference) return exact ? [exact] : [];
  const filter = 'WHERE (id >= @reference AND id < @reference || char(0xffff)) OR key = @reference LIMIT 10';
  const found = select(store, filter, { reference });
  // A candidate keeps its key when it is renamed.
  return found.length > 0 ? found : select(store, "WHERE record ->> 'name' = ? LIMIT 10", reference);
}

/** Best first. With no status, all of them. */
export function listCandidates(store: Store, status?: Candidate['status']): Candidate[] {
  if (!status) return select(store, 'ORDER BY composite DESC, seq');
  return select(store, 'WHERE status = ? ORDER BY composite DESC, seq', status);
}

export function countCandidates(store: Store): CandidateCounts {
  // Proposals are subtracted, not filtered out, so that the rows of other candidates are never read.
  const query = `SELECT (SELECT count(*) FROM candidates) AS scratch,
    (SELECT count(*) FROM candidates WHERE status = 'pending') AS pending,
    (SELECT count(*) FROM candidates WHERE status = 'installed')
      - (SELECT count(*) FROM candidates INDEXED BY candidates_proposals
         WHERE key GLOB 'proposal:*' AND status = 'installed') AS installed,
    (SELECT count(*) FROM candidates WHERE status IN ('installed', 'rejected')) AS decided`;
  return store.sql<CandidateCounts>(query).get() as CandidateCounts;
}

export function listProposals(store: Store): Proposed[] {
  const filter = `INDEXED BY candidates_proposals WHERE key GLOB '${PROPOSAL_KEY}*'`;
  return select(store, filter).filter((each) => each.kind === 'proposal');
}

export function candidatesWithKey(store: Store, key: string): Candidate[] {
  return select(store, 'WHERE key = ?', key);
}

export function candidatesOfThemes(store: Store, themes: string[]): Candidate[] {
  const filter = `INDEXED BY candidates_themed WHERE record ->> 'themes' IS NOT NULL
    AND EXISTS (SELECT 1 FROM json_each(record, '$.themes') WHERE value IN (SELECT value FROM json_each(?))) ORDER BY seq`;
  return select(store, filter, JSON.stringify(themes));
}

export function candidatesOfMistake(store: Store, mistake: string): Candidate[] {
  const filter = `INDEXED BY candidates_of_mistakes WHERE record ->> 'mistakes' IS NOT NULL
    AND ? IN (SELECT value FROM json_each(record, '$.mistakes')) ORDER BY seq`;
  return select(store, filter, mistake);
}

export function candidatesCiting(store: Store, moments: string[]): Candidate[] {
  const filter = 'WHERE id IN (SELECT candidate FROM citations WHERE moment IN (SELECT value FROM json_each(?)))';
  return select(store, filter, JSON.stringify(moments));
}

/** The candidates that share the rarest of these terms, which come from `termsOf`. Nearest first. */
export function nearestCandidates(store: Store, terms: string[], limit: number): Candidate[] {
  const hits = 'SELECT rowid, rank FROM candidate_words WHERE candidate_words MATCH ? ORDER BY rank LIMIT ?';
  return select(store, `JOIN (${hits}) AS hit ON hit.rowid = seq ORDER BY hit.rank`, anyOf(terms), limit);
}

/** The same, among the candidates of active lessons, and by the lessons' present text. */
export function nearestInstalled(store: Store, terms: string[], limit: number): Candidate[] {
  const hits = 'SELECT rowid, rank FROM lesson_words WHERE lesson_words MATCH ? ORDER BY rank LIMIT ?';
  const ids = `SELECT id AS lesson, hit.rank FROM (${hits}) AS hit CROSS JOIN lessons ON seq = hit.rowid`;
  return select(store, `JOIN (${ids}) AS near ON lesson = id ORDER BY near.rank`, anyOf(terms), limit);
}

/** The ids of the candidates that hold every one of these terms, each perhaps as the start of a word. */
export function candidatesWithTerms(store: Store, wanted: string[]): Set<string> {
  const terms = wanted.slice(0, MAX_QUERY_TERMS).map((term) => `"${term}"*`);
  const query =
    'SELECT id FROM candidates WHERE seq IN (SELECT rowid FROM candidate_words WHERE candidate_words MATCH ?)';
  return new Set(terms.length > 0 ? store.column(query, terms.join(' ')) : []);
}

/** Scratch candidates that are good enough for the queue, best first. `holdReason` says the same in words. */
export function eligibleCandidates(store: Store, config: Config): Mined[] {
  const filter = `INDEXED BY candidates_eligible WHERE status = 'scratch' AND supported AND composite >= ? AND confidence >= ?
    AND utility >= ? AND (unasked_occurrences IS NULL OR unasked_occurrences >= ?) ORDER BY composite DESC`;
  const { surface_threshold: score, min_confidence, min_utility, min_occurrences } = config;
  return select(store, filter, score, min_confidence, min_utility, min_occurrences).filter(isMined);
}

/** Appends where it can, so that `tail -f` sees each new candidate once. */
export function syncPendingFile(store: Store): void {
  const path = join(store.paths.state, 'pending.jsonl');
  const records = store.column("SELECT record FROM candidates WHERE status = 'pending' ORDER BY queued");
  const wanted = records.map((record) => `${record}\n`).join('');
  const present = existsSync(path) ? readFileSync(path, 'utf8') : null;
  if (wanted === present) return;
  const isWhole = present === '' || present?.endsWith('\n');
  if (present !== null && isWhole && wanted.startsWith(present)) appendDurably(path, wanted.slice(present.length));
  else replaceDurably(path, wanted);
}

function indexCandidate(store: Store, record: CandidateRecord, offset: number): void {
  const { id, key, status } = record;
  const candidate = fromRecord(record);
  const { composite, confidence, utility } = isMined(candidate) ? candidate.score : UNSCORED;
  const seq = store.upsert('candidates', {
    id,
    key,
    status,
    composite,
    confidence,
    utility,
    supported: Number(lackOfSupport(candidate) === null),
    unasked_occurrences: isUnaskedAutomation(candidate) ? candidate.occurrences : null,
    queued: status === 'pending' ? (store.value('SELECT queued FROM candidates WHERE id = ?', id) ?? offset) : null,
    record: JSON.stringify(isMined(candidate) ? record : toRecord(candidate)),
  });
  const { name, title, description, trigger, body, tags } = candidate;
  const words = termsOf([name, title, description, trigger, body, ...tags].join('\n'));
  store.sql('REPLACE INTO candidate_words (rowid, words) VALUES (?, ?)').run(seq, words.join(' '));
  for (const { moment } of candidate.evidence) {
    if (moment) store.sql('INSERT OR IGNORE INTO citations (moment, candidate) VALUES (?, ?)').run(moment, id);
  }
}

function select(store: Store, clauses: string, ...values: unknown[]): Candidate[] {
  return store.records<CandidateRecord>(`SELECT record FROM candidates ${clauses}`, ...values).map(fromRecord);
}

/** Terms are letters and digits only, so inside quotes they cannot be read as query syntax. "" matches nothing. */
function anyOf(terms: string[]): string {
  return `"${[...new Set(terms)].slice(0, MAX_QUERY_TERMS).join('" OR "')}"`;
}
