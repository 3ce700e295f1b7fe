import { createRequire } from 'node:module';
import { digest } from '../../core/digest.js';

const MAX_NAME_CHARS = 64;

/** A name that is valid for an Agent Skill, and so safe as a folder's name. Other scripts are spelt in Latin letters. */
export function lessonName(name: string, title: string): string {
  return slugOf(name) || slugOf(title) || `lesson-${digest(name).slice(0, 6)}`;
}

function slugOf(text: string): string {
  const latin = text
    .normalize('NFKC')
    .replace(/[\p{L}\p{M}]+/gu, (word) => (/^[a-z]+$/i.test(word) ? word : spell(word)));
  return (latin.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-').slice(0, MAX_NAME_CHARS).replace(/-$/, '');
}

/** The tables are large and seldom needed, so they are loaded here. */
function spell(word: string): string {
  const toAscii: (text: string) => string = createRequire(import.meta.url)('any-ascii').default;
  // Chinese has no spaces, so each syllable is set apart.
  return toAscii(word.replace(/\p{Script=Han}/gu, ' $& ')).replace(/['`]/g, '');
}
