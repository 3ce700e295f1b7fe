import { digest } from '../model/digest.js';

const MAX_NAME_CHARS = 64;

/** A name that is valid for an Agent Skill, and so safe as a folder's name. */
export function lessonName(name: string, title: string): string {
  const slug = slugOf(name) || slugOf(title);
  // Where letters of other scripts were dropped, what is left may be common to unrelated lessons.
  const lossy = slug === '' || /(?![a-z])\p{L}/u.test(foldAccents(name));
  if (!lossy) return slug;
  return `${slug.slice(0, MAX_NAME_CHARS - 7).replace(/-$/, '') || 'lesson'}-${digest(name).slice(0, 6)}`;
}

function slugOf(text: string): string {
  return (foldAccents(text).match(/[a-z0-9]+/g) ?? []).join('-').slice(0, MAX_NAME_CHARS).replace(/-$/, '');
}

function foldAccents(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}
