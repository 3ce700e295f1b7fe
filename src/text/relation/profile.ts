// A lesson as it is compared.

import type { TextFields } from '../../core/candidate.js';
import { conceptsOf } from '../terms.js';
import { type Stance, stanceOf } from './stance.js';

export type Compared = Pick<TextFields, 'name' | 'title' | 'description' | 'body'>;

/** A lesson makes its point early, and this bounds the cost of a comparison. */
const BODY_CHARS = 2500;
const WEIGHTS = { title: 2, name: 1, description: 1, body: 1 };
/** What many unrelated lessons are about. These count half. */
const COMMON_SUBJECTS = 'commit message test git branch pr package install reply error check fix source data 代码 提交';
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/g;

export interface Profile {
  /** Each word, weighted by the fields that hold it. */
  weights: Map<string, number>;
  title: Set<string>;
  name: Set<string>;
  /** The words of the description and the body. */
  detail: Set<string>;
  /** The stance of the title, of the description and body, and of those two without their code. */
  headline: Stance;
  text: Stance;
  prose: Stance;
}

const profiles = new WeakMap<Compared, Profile>();

export function profileOf(lesson: Compared): Profile {
  const profile = profiles.get(lesson) ?? readProfile(lesson);
  profiles.set(lesson, profile);
  return profile;
}

function readProfile({ name, title, description, body: whole }: Compared): Profile {
  const body = whole.slice(0, BODY_CHARS);
  // `lessonName` ends a name in a hash when it had to drop letters.
  const fields = { title, name: name.replace(/(?:^lesson)?-[0-9a-f]{6}$/, ''), description, body };
  const weights = new Map<string, number>();
  for (const field of Object.keys(fields) as (keyof typeof fields)[]) {
    for (const word of new Set(conceptsOf(fields[field]))) weights.set(word, (weights.get(word) ?? 0) + WEIGHTS[field]);
  }
  for (const word of conceptsOf(COMMON_SUBJECTS))
    if (weights.has(word)) weights.set(word, (weights.get(word) ?? 0) / 2);
  const text = `${description}\n${body}`;
  return {
    weights,
    title: new Set(conceptsOf(title)),
    name: new Set(conceptsOf(fields.name)),
    detail: new Set(conceptsOf(text)),
    headline: stanceOf(title),
    text: stanceOf(text),
    prose: stanceOf(text.replace(CODE, ' ')),
  };
}
