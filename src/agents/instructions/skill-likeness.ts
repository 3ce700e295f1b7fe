// Loaded only when a candidate or a skill has changed, so that an idle pass does not pay for it.
import { basename, dirname } from 'node:path';
import { asString } from '../../core/json.js';
import { splitFrontMatter } from '../../text/front-matter.js';
import type { LessonText } from '../../text/relation/profile.js';
import { relate } from '../../text/relation/relate.js';

export function covers(skill: LessonText, candidate: LessonText, threshold: number): boolean {
  const isNamesake = skill.name === candidate.name;
  const relation = relate(skill, candidate, threshold, isNamesake);
  if (relation === 'opposite') return false;
  // A long body dilutes the likeness, so the summaries are compared too.
  const summary = (lesson: LessonText): LessonText => ({ ...lesson, body: '' });
  return isNamesake || relation === 'same' || relate(summary(skill), summary(candidate), threshold) === 'same';
}

export function readSkill(path: string, text: string): LessonText {
  const { fields, body } = splitFrontMatter(text);
  const name = basename(dirname(path));
  const title = /^#+ +(.+)/.exec(body)?.[1] ?? name.replaceAll('-', ' ');
  return { name, title, description: asString(fields.description), body };
}
