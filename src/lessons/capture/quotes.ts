// Finds a draft's quotes in a whole session, with the verifier that mined drafts go through.

import type { Evidence } from '../../../state/generated/candidate.js';
import { digest } from '../../core/digest.js';
import type { Moment, MomentLine, Role } from '../../core/moment.js';
import { createVerifier, mergeEvidence } from '../../mine/score/evidence.js';
import type { Tally } from '../../read/segment/outcome.js';
import { ends, excerpt, squeeze } from '../../text/cut.js';
import type { Redact } from '../../text/redact/redact.js';
import { isCourtesy } from '../../text/terms.js';
import { holdsDraft, onlyPrints } from './echoes.js';
import type { SessionEntry } from './entries.js';

/** Only the start and the end of a longer entry are searched. */
const MAX_ENTRY_CHARS = 200_000;
const MARGIN_CHARS = 200;
const NEIGHBOUR_CHARS = 300;
const LABEL = /^\s*(?:\[#\d+ [A-Z]+\]|[A-Z]{3,6}:) /;
/** The user's words outrank what was run and printed, which outranks the agent's claims. */
const RANK: Partial<Record<Role, number>> = { user: 3, agent: 0, task: 0 };
const USUAL_RANK = 1;

interface Sought {
  quotes: string[];
  /** The draft's commands. Where one was run, that is evidence too, but only beside a quote. */
  commands: string[];
  description: string;
}

export interface FoundQuotes {
  evidence: Evidence[];
  missing: string[];
  /** The tasks that the evidence is from, by id. */
  tasks: Map<string, Tally>;
  /** An error is cited, and so is something that worked after it. */
  showsRecovery: boolean;
  last: SessionEntry | undefined;
}

interface Hit {
  entry: SessionEntry;
  evidence: Evidence[];
  rank: number;
  /** For a command, once its output is in. */
  ended: Role;
}

export function findQuotes(entries: Iterable<SessionEntry>, sought: Sought, redact: Redact): FoundQuotes {
  const wanted = [...sought.quotes, ...sought.commands].map((text, index) => {
    const quote = text.replace(LABEL, '');
    const [probe = ''] = quote
      .split(/…|\.{3}/)
      .map(squeeze)
      .sort((a, b) => b.length - a.length);
    return { quote, probe, isCommand: index >= sought.quotes.length };
  });
  const hits = new Map<number, Hit>();
  // What the agent says counts once the user has answered it. What it says while it drafts could be anything.
  const claims = new Map<number, Hit>();
  let before: MomentLine | undefined;
  let last: SessionEntry | undefined;
  let isRecital = false;
  for (const entry of entries) {
    const { role } = entry;
    const isOutput = role === 'passed' || role === 'failed' || role === 'then';
    for (const [index, hit] of hits) {
      if (hit.entry !== last || last.role !== 'ran') continue;
      if (role === 'denied' && wanted[index]?.isCommand) hits.delete(index);
      else if (isOutput) hit.ended = role;
    }
    if (role === 'user') {
      for (const [index, claim] of claims) if (!hits.has(index)) hits.set(index, claim);
      claims.clear();
    }
    last = entry;
    if (!isOutput) isRecital = role === 'ran' && onlyPrints(entry.text);
    if (entry.excluded) before = undefined;
    if (entry.excluded || isRecital || role === 'denied') continue;

    const text = ends(redact(entry.text), MAX_ENTRY_CHARS);
    const letters = squeeze(text);
    if (role === 'user' ? isCourtesy(text) : holdsDraft(text, letters, sought.description)) continue;
    const rank = RANK[role] ?? USUAL_RANK;
    for (const [index, { quote, probe, isCommand }] of wanted.entries()) {
      const known = hits.get(index);
      // A command may fail and then pass, so cite its latest run. For other text, cite the first match.
      const isBetter = !known || rank > known.rank || (role === 'ran' && rank === known.rank);
      if (!isBetter || (isCommand && role !== 'ran') || !letters.includes(probe)) continue;
      const evidence = cite(quote, entry, text, before);
      if (evidence.length > 0) (role === 'agent' ? claims : hits).set(index, { entry, evidence, rank, ended: role });
    }
    before = [role, excerpt(text, NEIGHBOUR_CHARS, ends)];
  }
  return { ...summarise(sought.quotes, hits), last };
}

function summarise(quotes: string[], hits: Map<number, Hit>): Omit<FoundQuotes, 'last'> {
  const missing = quotes.filter((_, index) => !hits.has(index));
  const found = missing.length === quotes.length ? [] : [...hits].sort(([a], [b]) => a - b).map(([, hit]) => hit);
  const evidence = found.flatMap((hit) => hit.evidence);
  const failures = found.filter(({ ended }) => ended === 'failed');
  return {
    evidence: mergeEvidence([], evidence),
    missing,
    tasks: new Map(found.flatMap(({ entry: { task } }) => (task ? [[task.id, task.tally]] : []))),
    showsRecovery: found.some(
      ({ ended, entry }) => ended === 'passed' && failures.some((failure) => failure.entry.number < entry.number),
    ),
  };
}

/** The evidence holds the transcript's own spelling of the quote, with a little of what stands around it. */
function cite(quote: string, entry: SessionEntry, text: string, before: MomentLine | undefined): Evidence[] {
  const { place, role, number, task } = entry;
  const id = entry.moment ?? digest('captured', place.agent, place.session, number);
  const moment: Moment = { ...place, id, task: task?.id ?? '', kind: 'said', priority: 0, extent: 0, lines: [] };
  const verify = (line: string, sought: string): Evidence[] =>
    createVerifier([{ ...moment, lines: [[role, line]] }])([sought]).evidence;
  if (verify(text, quote).length === 0) return [];

  const holds = (start: number, end: number): boolean => verify(text.slice(start, end), quote).length > 0;
  const exact = text.indexOf(quote);
  const end = exact >= 0 ? exact + quote.length : firstTrue(text.length, (length) => holds(0, length));
  const start = exact >= 0 ? exact : end - firstTrue(end, (length) => holds(end - length, end));
  const flat = (from: number, to: number): string =>
    excerpt(text.slice(Math.max(0, from), to).toWellFormed(), MAX_ENTRY_CHARS);
  const line = flat(start - MARGIN_CHARS, end + MARGIN_CHARS);
  const lead = before ? `${before[0].toUpperCase()}: ${before[1]}\n` : '';
  return verify(line, flat(start, end)).map((each) => ({ ...each, context: lead + each.context }));
}

/** The least number up to `most` that passes the test, which `most` does. */
function firstTrue(most: number, test: (value: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return high;
}
