import type { Evidence } from '../../../state/generated/candidate.js';
import type { Draft } from '../../../state/generated/draft.js';
import type { Moment } from '../../core/moment.js';
import { sessionKey } from '../../core/session-key.js';
import { termsOf } from '../../text/terms.js';
import { seenText } from './grounding.js';

/**
 * Matches a name: text in code, or a word with a digit, an underscore, or a capital that does not just open its
 * sentence.
 */
const NAME = /`[^`\n]+`|(?<=[\p{L},] )\p{Lu}[\p{L}\p{N}_]+|\b\w*(?:[a-z][A-Z]|[A-Z]{2}|_|[a-z]\d)\w*/gu;
const MIN_NAME_CHARS = 4;

/**
 * A model sees many sessions at once, and may write of one that it does not quote. These are the moments, one for
 * each session, that hold a name which the draft uses and its own evidence lacks.
 */
export function borrowedFrom(
  { title, description, trigger, body }: Draft,
  evidence: Evidence[],
  moments: Moment[],
): Moment[] {
  const own = new Set(termsOf(seenText(evidence)));
  const names = termsOf([title, description, trigger, body].join('\n').match(NAME)?.join(' ') ?? '');
  const strange = new Set(names.filter((term) => term.length >= MIN_NAME_CHARS && !own.has(term)));
  if (strange.size === 0) return [];
  const lenders = moments.filter(({ lines }) =>
    lines.some(([, text]) => termsOf(text).some((term) => strange.has(term))),
  );
  return [...new Map(lenders.map((moment) => [sessionKey(moment), moment])).values()];
}
