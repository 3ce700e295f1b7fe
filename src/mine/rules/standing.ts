// Explicit standing instructions. With no model to judge, only what the user plainly stated as a rule is taken.

import type { Draft } from '../../../state/generated/draft.js';
import type { Moment } from '../../core/moment.js';
import { capitalize, head } from '../../text/cut.js';

/** In a longer message, "never do X" is usually a term of that one task. */
const MAX_MESSAGE_CHARS = 400;
const MAX_RULE_CHARS = 240;
const MIN_RULE_BYTES = 8;
const TITLE_CHARS = 100;
const NAME_WORDS = 8;

const LEAD_IN =
  /^(?:(?:no|nope|ok|okay|also|and|but|so|please|oh|btw|note|important|rule|reminder|again|thanks|good|great|stop|wait|remember(?: to| that)?|make sure (?:to|you)|(?:as )?i (?:told you|said)(?: before)?(?: to)?)\b[\s,:.!—–-]*)+/i;
/** At the end of a sentence, "for future reference" says what a note is for. */
const FOR_THE_FUTURE =
  /\b(?:from now on|from here on(?: out)?|going forward|in all future \w+)\b|^(?:in (?:the )?future|for future reference|as a (?:general )?rule)\b|\bin the future\W*$/i;
/** There is no grammar here to tell an order from a plan, so the phrase must do. */
const FOR_THE_FUTURE_ABROAD =
  /de ahora en adelante|a partir de (?:ahora|agora)|\bab (?:jetzt|sofort)|désormais|dorénavant|d'ora in poi|впредь|отныне|从现在开始|今后|以后(?:都|请|不要|别|一律|记得)|今後は|これからは|앞으로는/iu;
const VERB = `(?:${`use run add ask avoid call check cite commit create delete edit follow force[-\\s]push include install keep log
  make mention merge mock modify name open pass pin prefer prefix push put read rebase remove reply respond answer
  rewrite send set sign skip squash start end store test touch update verify write amend change deploy format
  hard-?code import promise offer share address quote print disable bump link say give show tell wrap build lint review
  confirm validate document regenerate generate rebuild restart activate export expose leave overwrite publish release
  pull branch tag sort indent escape sanitize catch throw return declare specify explain paste apply drop reset stage
  work attach spell translate double-check back\\sup clean`
  .split(/\s+/)
  .join('|')})`;
const SCOPE = '(?:(?:in|for|on|when|whenever|before|after) [^,]{1,60}, ?|(?:in|for) (?:this|our) \\w+:? )?';
const SUBJECT = "(?:(?:you|we) (?:should |must |need to )|we |let's |please |i (?:want|need) you to )?";
/** "Never touch it" needs its conversation, but "never touch this repo's lockfile" does not. */
const OWN_OBJECT = '\\b(?! (?:it|that|these|those|them|so|this(?! (?:repo|project|codebase)))\\b)';
const ABSOLUTE = new RegExp(
  `^${SCOPE}${SUBJECT}(?:always|never(?:,? ever)?|don'?t ever|do not ever) ${VERB}${OWN_OBJECT} \\S`,
  'i',
);
const ORDER = new RegExp(
  `^${SCOPE}(?:${SUBJECT}(?:always |never |only |don'?t |do not )?${VERB}${OWN_OBJECT}|stop \\w+ing\\b|(?:all|every) [\\w -]{1,40} (?:must|should) )`,
  'i',
);
/** Signs that the sentence needs its conversation to make sense, or holds only for now. */
const NOT_LASTING =
  /\b(?:for now|this time|today|until|(?:in|for|on|during) this (?:task|session|chat|conversation|pr|branch|case|run|file|function|method|test|loop|script|component|endpoint)|like (?:this|that)|do (?:it|this|that|so)\b|maybe|might|perhaps|probably|i will|i'll|never ?mind|is (?:bad|wrong|outdated|too)|but it)\b|[?？]\s*$|:\s*$/i;
/** What the code under discussion is to do, which "always" and "never" also describe. */
const ABOUT_THE_CODE =
  /^(?:when|whenever|if|on|after|before) (?:the |a )?(?:users?|request|page|button|list|it)\b|^(?:always|never) (?:show|return|throw|open|send|display)\b(?! me\b)/i;
const FORBIDS = /^(?:[^,]*, )?(?:\w+ ){0,3}(?:never|don'?t|do not|stop)\b/i;
const OF_THIS_PROJECT = /\b(?:this|our) (?:repo(?:sitory)?|project|codebase|package|app)\b|\bhere\b(?! on)/i;

export function standingInstructions(moment: Moment): Draft[] {
  const words = moment.lines.find(([role]) => role === 'user')?.[1] ?? '';
  // Code fences and quotation marks hold somebody else's words.
  const own = words.replace(/```.*?(?:```|$)|["“][^"“”]*[.!?⏎] [^"“”]*["”]/g, '⏎');
  return own
    .split(/\s*⏎\s*|(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？])/u)
    .filter((sentence) => isRule(sentence.replaceAll('’', "'"), words.length <= MAX_MESSAGE_CHARS))
    .map(toDraft);
}

function isRule(sentence: string, inShortMessage: boolean): boolean {
  if (sentence.length > MAX_RULE_CHARS || /^["“>'*#/-]|…/.test(sentence) || NOT_LASTING.test(sentence)) return false;
  const rule = ruleIn(sentence);
  if (Buffer.byteLength(rule) < MIN_RULE_BYTES) return false;
  if (FOR_THE_FUTURE_ABROAD.test(sentence)) return true;
  // "We use X in the future" is a plan, and only "don't" or "please" makes that ending an order.
  const phrase = FOR_THE_FUTURE.exec(sentence.replace(LEAD_IN, ''));
  const isPlan =
    phrase?.index !== 0 &&
    /^in the/i.test(phrase?.[0] ?? '') &&
    !/^(?:please|don'?t|do not|never|always)\b/i.test(sentence);
  if (phrase && !isPlan) return ORDER.test(rule);
  return inShortMessage && ABSOLUTE.test(rule) && !ABOUT_THE_CODE.test(rule);
}

function ruleIn(sentence: string): string {
  return sentence
    .replace(LEAD_IN, '')
    .replace(FOR_THE_FUTURE, '')
    .replace(/^[\s,:]+|[\s,.!。！]+$/g, '')
    .replace(/ ,|, ,/g, ',')
    .replace(LEAD_IN, '');
}

function toDraft(sentence: string): Draft {
  const rule = capitalize(ruleIn(sentence));
  return {
    name: rule.replace(/['’]/g, '').split(/\s+/).slice(0, NAME_WORDS).join('-'),
    title: head(rule, TITLE_CHARS),
    description: `${rule}.`,
    category: FORBIDS.test(rule.replaceAll('’', "'")) ? 'guardrail' : 'preference',
    trigger: 'Whenever the work touches on this.',
    body: `${rule}.`,
    tags: ['standing-instruction'],
    scope: OF_THIS_PROJECT.test(rule) ? 'project' : 'global',
    trace_outcome: 'meh',
    outcome_reason: 'The user stated it as a rule.',
    llm_confidence: 0.85,
    llm_utility: 0.7,
    evidence: [sentence],
  };
}
