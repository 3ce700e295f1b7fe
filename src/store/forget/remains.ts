// What the journals hold once something is forgotten.

import type { CandidateRecord, Evidence } from '../../../state/generated/candidate.js';
import type { Decision } from '../../../state/generated/decision.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Usage } from '../../../state/generated/usage.js';
import { textFieldsOf } from '../../core/candidate.js';
import { asObject, asString, isObject } from '../../core/json.js';
import { provenanceOf } from '../../core/material.js';
import type { Provenance } from '../../core/moment.js';
import { countSessionsIn } from '../../core/session-key.js';
import { termsOf } from '../../text/terms.js';
import type { Grave } from './grave.js';
import { hasVisited, isFrom, isWrittenIn } from './grave.js';
import { holds, isNeedle } from './needle.js';

export interface Sifted<T> {
  kept: T[];
  /** The latest revision of each that goes as a whole. */
  gone: T[];
}

/** A record goes with all its revisions if its latest cannot stay. */
export function sift<T extends { id: string }>(history: T[], without: (record: T) => T | null): Sifted<T> {
  const latest = new Map(history.map((record) => [record.id, record]));
  const gone = [...latest.values()].filter((record) => without(record) === null);
  const ids = new Set(gone.map(({ id }) => id));
  return { gone, kept: history.flatMap((record) => (ids.has(record.id) ? [] : (without(record) ?? []))) };
}

/** Null if it rests on nothing else, or holds words that only the forgotten material had. */
export function candidateWithout(candidate: CandidateRecord, grave: Grave): CandidateRecord | null {
  const { evidence: all, source, also_from: others = [], judge, ...own } = candidate;
  if ((grave.kind === 'text' && holds(own, grave)) || others.some((entry) => isFrom(provenanceOf(entry), grave)))
    return null;
  // Nothing shows which session of its call a draft with no quote is about.
  const isUnplaced =
    all.length === 0 &&
    candidate.status === 'scratch' &&
    candidate.signals.quotes_missing !== undefined &&
    !candidate.edited;
  if (isUnplaced && grave.kind !== 'text') return null;
  const evidence = all.flatMap((entry) => evidenceWithout(entry, grave) ?? []);
  const lostSource = isWrittenIn(placeOf(source.project_id, source.project, source.session_id), grave);
  if (!lostSource && evidence.length === all.length && evidence.every((entry, index) => entry === all[index]))
    return grave.kind === 'text' && holds(judge, grave) ? { ...candidate, judge: undefined } : candidate;
  const [first] = evidence;
  const text = textFieldsOf(candidate);
  if (!first || holds(text, grave) || (grave.kind !== 'text' && drawsOnLost([text, own.outcome_reason], all, evidence)))
    return null;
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

/** The quotes that only forgotten sessions had. */
export function lostQuotes(history: CandidateRecord[], graves: Grave[]): Set<string> {
  const all = history.flatMap(({ evidence }) => evidence);
  const kept = new Set(
    all.filter((entry) => graves.every((grave) => evidenceWithout(entry, grave))).map(({ quote }) => quote),
  );
  return new Set(all.map(({ quote }) => quote).filter((quote) => !kept.has(quote)));
}

/** `said` only helps to find a lesson, so the lesson outlasts any of it. */
export function withoutSaid<T extends { said?: string[] }>(record: T, lost: Set<string>, graves: Grave[]): T {
  const isKept = (words: string): boolean =>
    !lost.has(words) && !graves.some((grave) => grave.kind === 'text' && holds(words, grave));
  return record.said?.every(isKept) === false ? { ...record, said: record.said.filter(isKept) } : record;
}

/** A person's own words outlast the work around them. */
function evidenceWithout(entry: Evidence, grave: Grave): Evidence | null {
  const { context, visited: _, ...bare } = entry;
  const place = provenanceOf(entry);
  if (isWrittenIn(place, grave) || (grave.kind === 'text' && holds(bare, grave))) return null;
  if (!hasVisited(place, grave) && !(grave.kind === 'text' && holds(context, grave))) return entry;
  return entry.voice === 'user' ? bare : null;
}

function drawsOnLost(text: unknown, all: Evidence[], kept: Evidence[]): boolean {
  const wordsIn = (entries: Evidence[]): Set<string> =>
    new Set(entries.flatMap(({ quote, context = '' }) => termsOf(`${quote}\n${context.replace(/^[A-Z]+: /gm, '')}`)));
  const [before, after] = [wordsIn(all), wordsIn(kept)];
  const values = JSON.stringify(text, (_, value) => (isObject(value) ? Object.values(value) : value));
  return termsOf(values.replaceAll('\\n', ' ')).some((word) => before.has(word) && !after.has(word));
}

function placeOf(id: string | undefined, path: string, session = ''): Omit<Provenance, 'origin' | 'visited'> {
  return { session, project: { id: id ?? '', path }, file: '', time: null };
}

export function lessonWithout(lesson: Lesson, grave: Grave): Lesson | null {
  const { project_id: id, project_path: path, ...own } = lesson;
  if (grave.kind === 'text' && holds(own, grave)) return null;
  if (!isWrittenIn(placeOf(id, path), grave)) return lesson;
  return lesson.scope !== 'global' || holds(textFieldsOf(lesson), grave)
    ? null
    : { ...lesson, project_id: '', project_path: '' };
}

export function decisionWithout(decision: Decision, grave: Grave): Decision {
  const { key, name, comment, path, files } = decision;
  const isText = grave.kind === 'text';
  const clean = (text: string): string => (isText && holds(text, grave) ? '' : text);
  const isGone = (place: string): boolean => isWrittenIn(placeOf('', place), grave);
  const contents = files?.map((file) => Buffer.from(file.content ?? '', file.encoding).toString());
  return {
    ...decision,
    key: clean(key),
    name: clean(name),
    comment: clean(comment),
    path: path && !isGone(path) ? path : null,
    files: files?.some((file) => isGone(file.path)) || (isText && holds(contents, grave)) ? undefined : files,
  };
}

/** What was spent stays on record. An error may quote a reply about anything, so none does. */
export function callWithout(call: Usage): Usage {
  return call.error?.message ? { ...call, error: { ...call.error, message: '' } } : call;
}

/** For the journals whose lines stand alone, and go whole. */
export function concerns(record: unknown, grave: Grave): boolean {
  return grave.kind === 'session'
    ? isNeedle(asString(asObject(record).session), grave)
    : holds([record, `${asString(asObject(record).value)}/`], grave);
}
