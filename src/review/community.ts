// What an outside skill brings with it into a lesson.

import type { SkillFile } from '../../state/generated/lesson.js';
import type { Candidate, TextFields } from '../model/candidate.js';
import { digest } from '../model/digest.js';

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

/** The fetched SKILL.md is installed byte for byte, unless the reviewer has edited the candidate's text. */
export function fetchedFiles(candidate: Candidate): SkillFile[] | undefined {
  if (candidate.kind !== 'outside') return undefined;
  const { files, text } = candidate.community;
  return files && text !== stampText(candidate) ? files.filter(({ path }) => path !== 'SKILL.md') : files;
}
