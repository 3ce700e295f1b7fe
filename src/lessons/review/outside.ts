// Candidates that somebody else wrote: community skills, and the lessons of a catalog.

import type { CommunitySkill, Shared } from '../../../state/generated/candidate.js';
import type { Lesson, SkillFile } from '../../../state/generated/lesson.js';
import type { Candidate, Outside, TextFields } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { listCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { reviseSkillFiles } from './skill-file.js';

function stampText({ name, title, description, trigger, body, tags, response_guard: guard }: TextFields): string {
  return digest(JSON.stringify([name, title, description, trigger, body, tags, guard]));
}

/** The fetched SKILL.md is installed byte for byte, but for what the reviewer has edited. */
export function fetchedFiles(candidate: Candidate): SkillFile[] | undefined {
  if (candidate.kind !== 'outside') return undefined;
  const { files, text } = candidate.community;
  return text !== stampText(candidate) ? reviseSkillFiles(files, candidate) : files;
}

export function sharedOf(candidate: Candidate | undefined): Shared | undefined {
  return candidate?.kind === 'outside' ? candidate.community.shared : undefined;
}

/** A catalog's newer version of a lesson is a candidate of its own, and becomes a revision of that lesson. */
export function lessonIdOf(candidate: Candidate): string {
  return sharedOf(candidate)?.updates ?? candidate.id;
}

type Source = Omit<CommunitySkill, 'text' | 'risk'>;
type Details = Pick<Outside, 'id' | 'source'> & Partial<Outside>;

export function outsideCandidate(text: TextFields, source: Source, details: Details, now: number): Outside {
  return {
    kind: 'outside',
    key: text.name,
    created: new Date(now).toISOString(),
    ...text,
    category: 'technique',
    scope: 'global',
    status: 'pending',
    surfaced: true,
    occurrences: 0,
    evidence: [],
    ...details,
    community: { ...source, text: stampText(text), risk: [] },
  };
}

/** Whether the lesson came from outside, and its text is no longer any version that arrived. */
export function isEditedHere(store: Store, lesson: Lesson): boolean {
  const versions = listCandidates(store, 'installed').filter((each) => lessonIdOf(each) === lesson.id);
  const stamps = versions.flatMap((each) => (each.kind === 'outside' ? each.community.text : []));
  return stamps.length > 0 && !stamps.includes(stampText(lesson));
}
