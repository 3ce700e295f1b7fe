// What an outside skill brings with it into a lesson.

import type { SkillFile } from '../../../state/generated/lesson.js';
import type { Candidate, TextFields } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { reviseSkillFiles } from './skill-file.js';

export function stampText({
  name,
  title,
  description,
  trigger,
  body,
  tags,
  response_guard: guard,
}: TextFields): string {
  return digest(JSON.stringify([name, title, description, trigger, body, tags, guard]));
}

/** The fetched SKILL.md is installed byte for byte, but for what the reviewer has edited. */
export function fetchedFiles(candidate: Candidate): SkillFile[] | undefined {
  if (candidate.kind !== 'outside') return undefined;
  const { files, text } = candidate.community;
  return text !== stampText(candidate) ? reviseSkillFiles(files, candidate) : files;
}
