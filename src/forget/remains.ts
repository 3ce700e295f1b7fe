// What the journals hold once something is forgotten.

import type { Candidate } from '../../state/generated/candidate.js';
import type { Decision } from '../../state/generated/decision.js';
import type { Lesson } from '../../state/generated/lesson.js';
import type { Usage } from '../../state/generated/usage.js';
import { textFieldsOf } from '../model/candidate.js';
import { asObject, asString } from '../model/json.js';
import type { Grave } from './grave.js';
import { isFrom } from './grave.js';
import { holds, isNeedle } from './needle.js';

interface Sifted<T> {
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

/** Null if it rests on nothing else, or names what is forgotten. Another project's lesson that shares a word stays. */
export function candidateWithout(candidate: Candidate, grave: Grave): Candidate | null {
  const { evidence: all, source, ...own } = candidate;
  if (grave.kind === 'text' && holds(own, grave)) return null;
  const evidence = all.filter((entry) => {
    const whence = {
      session: entry.session_id,
      places: [entry.project_id ?? '', entry.project, entry.file],
      time: null,
    };
    return !isFrom(whence, grave) && !(grave.kind === 'text' && holds(entry, grave));
  });
  const lostSource = isFrom(
    { session: source.session_id, places: [source.project_id ?? '', source.project], time: null },
    grave,
  );
  if (evidence.length === all.length && !lostSource) return candidate;
  const [first] = evidence;
  if (!first || holds(textFieldsOf(candidate), grave)) return null;
  const { project, project_id = '', session_id, agent } = first;
  return {
    ...candidate,
    evidence,
    occurrences: new Set(evidence.map((entry) => `${entry.agent}\0${entry.session_id}`)).size,
    source: lostSource ? { ...source, project, project_id, session_id, agent, segment: '' } : source,
  };
}

export function lessonWithout(lesson: Lesson, grave: Grave): Lesson | null {
  const { project_id: id, project_path: path, ...own } = lesson;
  if (grave.kind === 'text' && holds(own, grave)) return null;
  if (!isFrom({ session: '', places: [id, path], time: null }, grave)) return lesson;
  return lesson.scope === 'project' || holds(textFieldsOf(lesson), grave)
    ? null
    : { ...lesson, project_id: '', project_path: '' };
}

export function decisionWithout(decision: Decision, grave: Grave): Decision {
  const { key, name, comment, path, files } = decision;
  const isText = grave.kind === 'text';
  const clean = (text: string): string => (isText && holds(text, grave) ? '' : text);
  const isGone = (place: string): boolean => isFrom({ session: '', places: ['', place], time: null }, grave);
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

/** What was spent stays on record. */
export function callWithout(call: Usage, grave: Grave): Usage {
  return call.error && holds(call.error.message, grave) ? { ...call, error: { ...call.error, message: '' } } : call;
}

/** For the journals whose lines stand alone, and go whole. */
export function concerns(record: unknown, grave: Grave): boolean {
  return grave.kind === 'session' ? isNeedle(asString(asObject(record).session), grave) : holds(record, grave);
}
