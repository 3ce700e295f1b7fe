// skill-extractor's records in skillmine's formats.

import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { validateCandidateRecord } from '../../../../state/generated/candidate.js';
import type { Decision } from '../../../../state/generated/decision.js';
import type { Lesson } from '../../../../state/generated/lesson.js';
import { fromRecord, type Mined } from '../../../core/candidate.js';
import { digest, digestBytes } from '../../../core/digest.js';
import { asList, asObject, asString, type Json } from '../../../core/json.js';
import { lessonName } from '../../../mine/score/name.js';
import { splitFrontMatter } from '../../../text/front-matter.js';
import type { Redact } from '../../../text/redact/redact.js';
import { shapeOf } from '../../../text/shape.js';

/** Null if it lacks what a candidate needs. It has no quotes, so it has no evidence. */
export function convertCandidate(old: Json, redact: Redact, now: number): Mined | null {
  const text = (field: string): string => redact(asString(old[field]));
  const [score, source] = [asObject(old.score), asObject(old.source)];
  const figure = (field: string): number => Number(score[field]) || 0;
  const name = lessonName(text('name'), text('title'));
  const candidate = {
    v: 1,
    id: old.id,
    key: name,
    created: isoTime(old.created, now),
    name,
    category: old.category ?? 'technique',
    title: text('title') || name,
    description: text('description'),
    trigger: text('trigger'),
    body: text('body'),
    tags: asList(old.tags).map((tag) => redact(String(tag))),
    scope: 'global',
    trace_outcome: ['success', 'failure'].includes(asString(old.trace_outcome)) ? old.trace_outcome : 'meh',
    outcome_reason: text('outcome_reason'),
    score: Object.fromEntries(
      ['confidence', 'utility', 'outcome_quality', 'composite'].map((each) => [each, figure(each)]),
    ),
    signals: { llm_confidence: figure('confidence'), llm_utility: figure('utility') },
    source: {
      project: asString(source.project),
      session_id: asString(source.session_id),
      segment: typeof source.segment === 'number' ? source.segment : asString(source.segment),
      backend: 'skill-extractor',
    },
    status: 'scratch',
    surfaced: old.surfaced === true,
    occurrences: 0,
    evidence: [],
  };
  return validateCandidateRecord(candidate) && candidate.body.trim() ? (fromRecord(candidate) as Mined) : null;
}

/** Null for an action other than install and reject. */
export function convertDecision(old: Json, candidate: Mined, redact: Redact, now: number): Decision | null {
  const action = /^(install|reject)(?:ed)?$/.exec(asString(old.action))?.[1];
  if (!action) return null;
  return {
    v: 1,
    decision: digest('skill-extractor', candidate.id, action, String(old.ts)),
    id: candidate.id,
    key: candidate.key,
    name: lessonName(redact(asString(old.name)) || candidate.name, ''),
    action,
    path: asString(old.path) || null,
    comment: redact(asString(old.comment)),
    edited: Boolean(old.edited),
    risk: asList(old.risk).map(String),
    score: candidate.score,
    ts: isoTime(old.ts, now),
    imported: true,
  };
}

/** The skill as it is on disk now, with any edits of the user's. Null if it is not there, or holds a secret. */
export function adoptSkill(lesson: Lesson, { path: given, name, ts }: Decision, redact: Redact): Lesson | null {
  const path = given && (basename(given) === 'SKILL.md' ? given : join(given, 'SKILL.md'));
  if (!path || !isAbsolute(path) || lessonName(basename(dirname(path)), '') !== name || !existsSync(path)) return null;
  const content = readFileSync(path, 'utf8');
  if (redact(content) !== content) return null;
  const { fields, body } = splitFrontMatter(content);
  const root = dirname(dirname(path));
  const hash = digestBytes(Buffer.from(content));
  return {
    ...lesson,
    name,
    installed: ts,
    description: asString(fields.description) || lesson.description,
    trigger: '',
    body,
    files: [{ path: 'SKILL.md', content }],
    agents: [root],
    targets: [{ kind: 'file', agents: [root], root, path, hash, shape: shapeOf(content) }],
  };
}

/** Its times are local and name no zone, which is how `Date` reads them. */
function isoTime(time: unknown, now: number): string {
  return new Date(Date.parse(asString(time)) || now).toISOString();
}
