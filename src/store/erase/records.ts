// What an erasure leaves of candidates, lessons and decisions, which depend on each other.

import type { CandidateRecord, Evidence } from '../../../state/generated/candidate.js';
import type { Decision } from '../../../state/generated/decision.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import { textFieldsOf } from '../../core/candidate.js';
import { isObject, mapTexts } from '../../core/json.js';
import { provenanceOf } from '../../core/material.js';
import { countSessionsIn } from '../../core/session-key.js';
import type { Redact } from '../../text/redact/redact.js';
import { termsOf } from '../../text/terms.js';
import { coversMaterial, type Erasure } from './erasure.js';

interface Sifted<T> {
  kept: T[];
  /** The latest revision of each that goes as a whole. */
  gone: T[];
}

/** Both lists are whole journals, with every revision. */
export function siftRecords(
  history: CandidateRecord[],
  lessons: Lesson[],
  erasure: Erasure,
): { candidates: Sifted<CandidateRecord>; lessons: Sifted<Lesson> } {
  const evidence = history.flatMap((candidate) => candidate.evidence);
  const lostQuotes = new Set(evidence.map(({ quote }) => quote));
  for (const entry of evidence) if (evidenceWithout(entry, erasure)) lostQuotes.delete(entry.quote);
  // `said` only helps recall, so erased entries are dropped and the lesson stays.
  const withoutSaid = <T extends { said?: string[] }>(record: T): T => ({
    ...record,
    said: record.said?.filter((words) => !lostQuotes.has(words) && !erasure.holds(words)),
  });
  const candidates = sift(history, (revision, { status }) => {
    if (!erasure.isForget && (status === 'installed' || status === 'rejected'))
      return withRedactedQuotes(revision, erasure.redact);
    const rest = candidateWithout(withoutSaid(revision), erasure);
    return rest && redactCandidate(rest, erasure.redact);
  });
  if (!erasure.isForget) return { candidates, lessons: { kept: lessons, gone: [] } };
  const gone = new Set(candidates.gone.map(({ id }) => id));
  return {
    candidates,
    lessons: sift(lessons, (lesson) => (gone.has(lesson.id) ? null : lessonWithout(withoutSaid(lesson), erasure))),
  };
}

/** A record goes with all its revisions if its latest cannot stay. */
function sift<T extends { id: string }>(history: T[], without: (revision: T, latest: T) => T | null): Sifted<T> {
  const latest = new Map(history.map((record) => [record.id, record]));
  const gone = [...latest.values()].filter((record) => without(record, record) === null);
  for (const { id } of gone) latest.delete(id);
  const kept = history.flatMap((record) => {
    const last = latest.get(record.id);
    return (last && without(record, last)) ?? [];
  });
  return { gone, kept };
}

/** Null if it rests on nothing else, or holds words that only the erased material had. */
export function candidateWithout(candidate: CandidateRecord, erasure: Erasure): CandidateRecord | null {
  const { evidence: all, source, also_from: others = [], judge, ...own } = candidate;
  if (coversMaterial(erasure, { text: own, from: others.map(provenanceOf) })) return null;
  // A model's draft with no quote may be about any session in its prompt, so it goes whenever one may have.
  const isUnplaced =
    all.length === 0 && own.status === 'scratch' && own.signals.quotes_missing !== undefined && !own.edited;
  if (isUnplaced && erasure.coversPlaces && source.backend !== 'capture') return null;
  const evidence = all.flatMap((entry) => evidenceWithout(entry, erasure) ?? []);
  const lostSource = erasure.covers({
    agent: source.agent,
    session: source.session_id,
    project: { id: source.project_id ?? '', path: source.project },
  });
  if (!lostSource && evidence.length === all.length && evidence.every((entry, index) => entry === all[index]))
    return erasure.holds(judge) ? { ...candidate, judge: undefined } : candidate;
  const [first] = evidence;
  const text = textFieldsOf(candidate);
  if (!first || erasure.mentions(text)) return null;
  if (erasure.coversPlaces && drawsOnLost([text, own.outcome_reason], all, evidence)) return null;
  const { project, project_id = '', session_id, agent } = first;
  return {
    ...candidate,
    evidence,
    // The judge's reason may quote what is lost.
    judge: judge && { ...judge, reason: '' },
    ...(lostSource && { withheld: true }),
    occurrences: countSessionsIn(evidence),
    source: lostSource ? { ...source, project, project_id, session_id, agent, segment: '' } : source,
  };
}

/** Where only the context has to go, a quote of the user's own stays without it. */
function evidenceWithout(entry: Evidence, erasure: Erasure): Evidence | null {
  const { context, visited: _, ...bare } = entry;
  const place = provenanceOf(entry);
  if (erasure.covers(place) || erasure.holds(bare)) return null;
  if (!erasure.coversVisit(place) && !erasure.holds(context)) return entry;
  return entry.voice === 'user' ? bare : null;
}

function drawsOnLost(text: unknown, all: Evidence[], kept: Evidence[]): boolean {
  const wordsIn = (entries: Evidence[]): Set<string> =>
    new Set(entries.flatMap(({ quote, context = '' }) => termsOf(`${quote}\n${context.replace(/^[A-Z]+: /gm, '')}`)));
  const [before, after] = [wordsIn(all), wordsIn(kept)];
  const values = JSON.stringify(text, (_, value) => (isObject(value) ? Object.values(value) : value));
  return termsOf(values.replaceAll('\\n', ' ')).some((word) => before.has(word) && !after.has(word));
}

/** Null if a redaction mark would break it: in its name, a check, or a change that it proposes. */
function redactCandidate(candidate: CandidateRecord, redact: Redact): CandidateRecord | null {
  // Somebody else wrote it, so it holds nothing of the user's.
  if (candidate.community) return candidate;
  const { name, key, check, response_guard, proposal, memory } = candidate;
  const exact = [name, key, check, response_guard, proposal?.items, proposal?.reason, memory];
  if (JSON.stringify(mapTexts(exact, redact)) !== JSON.stringify(exact)) return null;
  const { title, description, trigger, body, tags, said, outcome_reason, signals, judge } = candidate;
  return {
    ...withRedactedQuotes(candidate, redact),
    ...mapTexts({ title, description, trigger, body, tags, said, outcome_reason, signals }, redact),
    judge: judge && { ...judge, reason: redact(judge.reason) },
  };
}

function withRedactedQuotes(candidate: CandidateRecord, redact: Redact): CandidateRecord {
  const evidence = candidate.evidence.map((entry) => ({
    ...entry,
    ...mapTexts({ quote: entry.quote, context: entry.context }, redact),
  }));
  return { ...candidate, evidence };
}

export function lessonWithout(lesson: Lesson, erasure: Erasure): Lesson | null {
  const { project_id: id, project_path: path, ...own } = lesson;
  if (erasure.holds(own)) return null;
  if (!erasure.covers({ project: { id, path } })) return lesson;
  return lesson.scope !== 'global' || erasure.mentions(textFieldsOf(lesson))
    ? null
    : { ...lesson, project_id: '', project_path: '' };
}

export function decisionWithout(decision: Decision, erasure: Erasure): Decision {
  const { key, name, comment, path, files } = decision;
  const clean = (text: string): string => (erasure.holds(text) ? '' : text);
  const isGone = (place: string): boolean => erasure.covers({ project: { id: '', path: place } });
  const contents = files?.map((file) => Buffer.from(file.content ?? '', file.encoding).toString());
  return {
    ...decision,
    key: clean(key),
    name: clean(name),
    comment: clean(comment),
    path: path && !isGone(path) ? path : null,
    files: files?.some((file) => isGone(file.path)) || erasure.holds(contents) ? undefined : files,
  };
}
