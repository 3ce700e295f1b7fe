// What code can check of a small model's drafts. Such a model copies a real quote under an invented lesson,
// repeats its instructions, and fills every slot that it is given.

import type { Config } from '../../../state/generated/config.js';
import type { Mined } from '../../core/candidate.js';
import { squeeze } from '../../text/cut.js';
import { conceptsOf } from '../../text/terms.js';
import { isLocalModel } from '../backends/http/local.js';
import { BRIEF, EDITING, SORTING, WRITING } from '../instructions.js';
import { seenText } from './grounding.js';

const MAX_DRAFTS_BELIEVED = 3;
/** The share of a title's words that its excerpts must hold. */
const MIN_TITLE_SEEN = 1 / 3;
/** Shorter text may match the instructions by chance. */
const MIN_ECHO_LETTERS = 16;
const MIN_BODY_WORDS = 2;
const NOT_LATIN = /(?!\p{sc=Latin})\p{L}/u;

/** The drafts of one reply, with `signals.doubt` set on those that are not to be believed. */
export function markDoubts(drafts: Mined[], config: Config): Mined[] {
  if (!isLocalModel(config) || drafts[0]?.source.backend !== 'http') return drafts;
  const believed: Mined[] = [];
  return drafts.map((draft) => {
    if (draft.evidence.length === 0) return draft;
    const doubt = faultOf(draft) ?? excessOf(draft, believed);
    if (!doubt) believed.push(draft);
    return doubt ? { ...draft, signals: { ...draft.signals, doubt } } : draft;
  });
}

function faultOf({ name, title, description, body, evidence }: Mined): string | null {
  const seen = seenText(evidence);
  const [instructions, excerpts] = [squeeze(SORTING + WRITING + EDITING + BRIEF), squeeze(seen)];
  const echoes = [name, title, description, body]
    .map(squeeze)
    .some((text) => text.length >= MIN_ECHO_LETTERS && instructions.includes(text) && !excerpts.includes(text));
  if (echoes) return 'it repeats the mining instructions';
  if (conceptsOf(body).length < MIN_BODY_WORDS && squeeze(body) !== squeeze(title)) return 'its body says nothing';

  const quotes = evidence.map((entry) => entry.quote).join('\n');
  // A lesson in another script than its quote has no words in common with it.
  if (NOT_LATIN.test(quotes) !== NOT_LATIN.test(title)) return null;
  const [quoted, shown, titleWords] = [new Set(conceptsOf(quotes)), new Set(conceptsOf(seen)), conceptsOf(title)];
  const isOnTopic =
    conceptsOf(`${title}\n${body}`).some((word) => quoted.has(word)) &&
    titleWords.filter((word) => shown.has(word)).length >= Math.max(1, titleWords.length * MIN_TITLE_SEEN);
  return isOnTopic ? null : 'it is not about what it quotes';
}

function excessOf(draft: Mined, believed: Mined[]): string | null {
  const used = new Set(believed.flatMap(({ evidence }) => evidence.map((entry) => entry.quote)));
  if (draft.evidence.every((entry) => used.has(entry.quote)))
    return 'another draft of its reply rests on the same quote';
  return believed.length >= MAX_DRAFTS_BELIEVED ? `its reply held more than ${MAX_DRAFTS_BELIEVED} drafts` : null;
}
