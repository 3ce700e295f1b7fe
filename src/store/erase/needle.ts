// Finding a text that is known only by its hashes.
import { randomUUID } from 'node:crypto';
import type { Tombstone } from '../../../state/generated/tombstone.js';
import { digest } from '../../core/digest.js';

const BASE = 0x01000193;
/** Fields that hold skillmine's own words, such as "pending". Forgetting such a word must not take every record. */
const OWN_WORDS =
  /^(?:v|id|decision|status|was|category|scope|form|kind|action|voice|origin|agent|backend|trace_outcome)$/;

type Needle = Pick<Tombstone, 'length' | 'hint' | 'salt' | 'hash'>;

export function needleFor(text: string): Needle {
  const folded = fold(text).trim();
  const salt = randomUUID();
  let rolling = 0;
  for (let index = 0; index < folded.length; index += 1) rolling = roll(rolling, folded.charCodeAt(index));
  return { length: folded.length, hint: rolling >>> 16, salt, hash: digest(salt, folded) };
}

/** Whether a text, or any text inside a JSON value, holds the needle. */
export function holds(value: unknown, needle: Needle): boolean {
  if (typeof value === 'string') return value.length > 0 && search(fold(value), needle);
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, inner]) => !OWN_WORDS.test(key) && holds(inner, needle));
}

export function isNeedle(text: string, needle: Needle): boolean {
  return text.length === needle.length && holds(text, needle);
}

/** Case, the spelling of accents, path separators and the way that lines were joined make no difference. */
function fold(text: string): string {
  return text
    .normalize('NFC')
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replaceAll('\\', '/')
    .replace(/[\s⏎]+/g, ' ');
}

/** Rabin-Karp. */
function search(text: string, { length, hint, salt, hash }: Needle): boolean {
  if (text.length < length) return false;
  let leaving = 1;
  for (let index = 0; index < length; index += 1) leaving = Math.imul(leaving, BASE);
  let rolling = 0;
  for (let end = 1; end <= text.length; end += 1) {
    rolling = roll(rolling, text.charCodeAt(end - 1));
    if (end > length) rolling = (rolling - Math.imul(leaving, text.charCodeAt(end - length - 1))) | 0;
    if (end >= length && rolling >>> 16 === hint && digest(salt, text.slice(end - length, end)) === hash) return true;
  }
  return false;
}

function roll(rolling: number, unit: number): number {
  return (Math.imul(rolling, BASE) + unit) | 0;
}
