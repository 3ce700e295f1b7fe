// What a prompt says besides its moments. The routing rule and the exclusions cover this text too.
import type { Candidate } from '../../state/generated/candidate.js';
import type { Config } from '../../state/generated/config.js';
import { allowsOrigin, type Route } from '../backends/routes.js';
import type { Moment } from '../model/moment.js';
import { isExcluded } from '../project/identify.js';
import type { Redact } from '../redact/redact.js';
import { getCandidate, nearestCandidates } from '../store/candidates.js';
import { recentVerdicts } from '../store/decisions.js';
import { nearestInstalled } from '../store/installed.js';
import type { Store } from '../store/store.js';
import { excerpt } from '../text/cut.js';
import { termsOf } from '../text/terms.js';

/** The share of a prompt that is kept for this text, once there are candidates. */
export const BACKGROUND_SHARE = 0.05;
const NEAREST = 40;
const TITLE_CHARS = 70;
const DECISIONS = 6;
const COMMENT_CHARS = 160;
const DECISIONS_SHARE = 0.7;
const DECISIONS_HEADING = "The user's latest decisions, as a guide to their taste:";

export interface BackgroundContext {
  store: Store;
  config: Config;
  route: Route;
  redact: Redact;
}

/** At most `limit` characters. Naming the known lessons lets the model mark a repeat as one. */
export function backgroundFor(moments: Moment[], limit: number, context: BackgroundContext): string {
  const { store, config, route, redact } = context;
  const words = commonestWords(moments);
  // The installed ones are sought apart and come first: a repeat of one is what shows that it does not hold.
  const near = [...nearestInstalled(store, words, NEAREST), ...nearestCandidates(store, words, NEAREST)];
  const known = [...new Map(near.map((candidate) => [candidate.id, candidate])).values()]
    .filter((candidate) => isKnown(candidate) && maySend(candidate, route, config))
    .map((candidate) => `- ${redact(candidate.key)}: ${excerpt(redact(candidate.title), TITLE_CHARS)}`);
  const decided = section(DECISIONS_HEADING, recentDecisions(context), limit * DECISIONS_SHARE);
  return decided + section('Known lessons:', known, limit - decided.length);
}

/** Whether text drawn from this candidate may take the route. Without evidence its origin is unknown. */
export function maySend(candidate: Candidate, route: Route, config: Config): boolean {
  const { evidence, source } = candidate;
  if (candidate.proposal) return false;
  if (evidence.length === 0)
    return route.origins === null && config.scope === 'all' && config.exclude_projects.length === 0;
  const places = [source.project, ...evidence.map((entry) => entry.project || entry.file)].filter(Boolean);
  return (
    evidence.every((entry) => allowsOrigin(route, entry.origin)) && !places.some((place) => isExcluded(place, config))
  );
}

/** Newest first. A comment is about its candidate, so it goes only where that may go. */
function recentDecisions({ store, config, route, redact }: BackgroundContext): string[] {
  const lines: string[] = [];
  for (const { id, installed, comment } of recentVerdicts(store, NEAREST)) {
    const candidate = getCandidate(store, id);
    if (!candidate || !maySend(candidate, route, config)) continue;
    const why = comment.trim() && `: ${excerpt(redact(comment), COMMENT_CHARS)}`;
    if (lines.push(`- ${installed ? 'installed' : 'rejected'} ${redact(candidate.key)}${why}`) === DECISIONS) break;
  }
  return lines;
}

function isKnown({ status, surfaced }: Candidate): boolean {
  return status === 'installed' || (surfaced && status !== 'rejected');
}

function section(heading: string, lines: string[], limit: number): string {
  let text = `${heading}\n`;
  for (const line of lines) if (text.length + line.length + 1 <= limit) text += `${line}\n`;
  return text.length > heading.length + 1 ? text : '';
}

function commonestWords(moments: Moment[]): string[] {
  const counts = new Map<string, number>();
  const texts = moments.flatMap((moment) => moment.lines.filter(([role]) => role !== 'agent' && role !== 'then'));
  for (const term of texts.flatMap(([, text]) => [...new Set(termsOf(text))]))
    counts.set(term, (counts.get(term) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([term]) => term);
}
