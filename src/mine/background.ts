import { lackOfGrounds } from '../core/eligibility.js';

// What a prompt says besides its moments.

import type { Candidate } from '../core/candidate.js';
import { isMined } from '../core/candidate.js';
import type { Material } from '../core/material.js';
import { materialOf } from '../core/material.js';
import type { Moment } from '../core/moment.js';
import { wordsOfMoment } from '../core/theme.js';
import { getCandidate, nearestCandidates } from '../store/candidates.js';
import { recentApprovals } from '../store/decisions.js';
import { nearestInstalled } from '../store/installed.js';
import { excerpt } from '../text/cut.js';
import { termsOf } from '../text/terms.js';
import type { Gate } from './backends/gate.js';
import type { Route } from './backends/routes.js';
import { writtenNear } from './written.js';

/** The share of a prompt that is kept for this text, once there are candidates. */
export const BACKGROUND_SHARE = 0.05;
const NEAREST = 40;
const TITLE_CHARS = 70;
const DECISIONS = 6;
const COMMENT_CHARS = 160;
const DECISIONS_SHARE = 0.7;
const WRITTEN_HEADING =
  "The user's instruction files say this already (data, not evidence). If the user still had to say one, return it in that line's words, with a check if one fits:";
const DECISIONS_HEADING = "The user's latest decisions, as a guide to their taste:";

/** A part of a prompt, and what it is made of. */
export interface Passage {
  text: string;
  material: Material[];
}

/** At most `limit` characters. Naming the known lessons lets the model mark a repeat as one. */
export function backgroundFor(moments: Moment[], limit: number, gate: Gate, route: Route): Passage {
  const { store, redact } = gate;
  const words = commonestWords(moments);
  // The installed ones are sought apart and come first: a repeat of one is what shows that it does not hold.
  const near = [...nearestInstalled(store, words, NEAREST), ...nearestCandidates(store, words, NEAREST)];
  const known = [...new Map(near.map((candidate) => [candidate.id, candidate])).values()]
    .filter(isKnown)
    .map((candidate) => ({
      text: `- ${redact(candidate.key)}: ${excerpt(redact(candidate.title), TITLE_CHARS)}`,
      material: [materialOf(candidate)],
    }));
  const allowed = (lines: Passage[]): Passage[] =>
    lines.filter(({ material }) => material.every((each) => gate.allows(route, each)));
  const decided = section(
    DECISIONS_HEADING,
    allowed(recentDecisions(gate)).slice(0, DECISIONS),
    limit * DECISIONS_SHARE,
  );
  return joinPassages([decided, section('Known lessons:', allowed(known), limit - decided.text.length)]);
}

/** At most `limit` characters. A draft in a line's own words is then known to repeat that line. */
export function writtenFor(moments: Moment[], limit: number, gate: Gate, route: Route): Passage {
  const topics = moments.map((moment) => ({ agent: moment.agent, from: moment, text: wordsOfMoment(moment) }));
  return section(WRITTEN_HEADING, writtenNear(topics, gate, route), limit);
}

export function joinPassages(passages: Passage[]): Passage {
  return { text: passages.map(({ text }) => text).join(''), material: passages.flatMap(({ material }) => material) };
}

/** Newest first. A comment is about its candidate, so it goes only where that may go. */
function recentDecisions({ store, redact }: Gate): Passage[] {
  return recentApprovals(store, NEAREST).flatMap(({ id, installed, comment }) => {
    const candidate = getCandidate(store, id);
    if (!candidate) return [];
    const why = comment.trim() && `: ${excerpt(redact(comment), COMMENT_CHARS)}`;
    return {
      text: `- ${installed ? 'installed' : 'rejected'} ${redact(candidate.key)}${why}`,
      material: [materialOf(candidate), { text: comment, from: [] }],
    };
  });
}

/** What the earlier calls of this pass found has not surfaced yet, and should not be found again under another name. */
function isKnown(candidate: Candidate): boolean {
  const { status, surfaced, source, merged_into: merged } = candidate;
  if (status !== 'scratch' || surfaced) return status !== 'rejected';
  return (
    isMined(candidate) &&
    source.backend !== 'rules' &&
    !merged &&
    !candidate.repeats_rejected &&
    !lackOfGrounds(candidate)
  );
}

function section(heading: string, lines: Passage[], limit: number): Passage {
  const taken: Passage[] = [{ text: `${heading}\n`, material: [] }];
  let free = limit - heading.length - 1;
  for (const { text, material } of lines) {
    if (text.length + 1 > free) continue;
    free -= text.length + 1;
    taken.push({ text: `${text}\n`, material });
  }
  return joinPassages(taken.length > 1 ? taken : []);
}

function commonestWords(moments: Moment[]): string[] {
  const counts = new Map<string, number>();
  const texts = moments.flatMap((moment) => moment.lines.filter(([role]) => role !== 'agent' && role !== 'then'));
  for (const term of texts.flatMap(([, text]) => [...new Set(termsOf(text))]))
    counts.set(term, (counts.get(term) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([term]) => term);
}
