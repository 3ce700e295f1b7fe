import { termsOf } from '../../../text/terms.js';

/** Best first: the user's own skills, outside ones that have worked here, those of their catalogs, and the registry's. */
export const TIERS = ['local', 'proven', 'hinted', 'outside'] as const;

export interface Match {
  tier: (typeof TIERS)[number];
  name: string;
  description: string;
  /** Why it is in its tier. */
  note: string;
  /** 0 to 1. */
  relevance: number;
  /** The lesson or candidate, if skillmine knows it. */
  id?: string;
  /** What `discover add` takes, if it can be queued. */
  add?: { source: string; skill: string; commit?: string };
  installs?: number;
}

/** What one catalog, or the registry, has for a search. */
export interface Offers {
  matches: Match[];
  problem?: string;
  failed?: true;
}

/** More than half of a query's words must be there. One in the name counts double. Of several queries, the best. */
export function relevanceOf(queries: string[], name: string, about: string): number {
  const [named, told] = [termsOf(name), termsOf(about)];
  const holds = (terms: string[], word: string): boolean =>
    terms.some((term) => term === word || (word.length > 3 && term.startsWith(word)));
  const shares = queries.map((query) => {
    const weights = [...new Set(termsOf(query))].map((word): number =>
      holds(named, word) ? 1 : holds(told, word) ? 0.5 : 0,
    );
    const found = weights.filter(Boolean);
    return found.length * 2 > weights.length ? found.reduce((sum, weight) => sum + weight) / weights.length : 0;
  });
  return Math.round(Math.max(0, ...shares) * 100) / 100;
}
