import type { Candidate } from '../core/candidate.js';
import { fromRecord } from '../core/candidate.js';
import type { Store } from './store.js';

const MAX_QUERY_TERMS = 400;

/** The candidates of the active lessons that share the rarest of these terms, from `termsOf`. Nearest first. */
export function nearestInstalled(store: Store, wanted: string[], limit: number): Candidate[] {
  const terms = [...new Set(wanted)].slice(0, MAX_QUERY_TERMS).map((term) => `"${term}"`);
  if (terms.length === 0) return [];
  const query = `SELECT c.record
    FROM (SELECT rowid, rank FROM lesson_words WHERE lesson_words MATCH ? ORDER BY rank LIMIT ?) AS hit
    CROSS JOIN lessons l ON l.seq = hit.rowid CROSS JOIN candidates c ON c.id = l.id ORDER BY hit.rank`;
  const records = store.sql<string>(query).pluck().all(terms.join(' OR '), limit);
  return records.map((record) => fromRecord(JSON.parse(record)));
}
