// A body grows by whole items, and loses none: rewriting it at each repeat would wear its detail away.

import type { Candidate } from '../model/candidate.js';
import { findObstacle } from '../text/relation/opposition.js';
import { profileOf } from '../text/relation/profile.js';
import { conceptsOf } from '../text/terms.js';
import { seenText, ungroundedCommands } from './grounding.js';

const MAX_ITEMS_ADDED = 3;
const MAX_ITEM_CHARS = 600;
const MAX_BODY_CHARS = 3000;
/** An item is news if this many of its words are, and half of them at least. */
const MIN_NEW_WORDS = 3;
const BULLET = /^(?:[-*+]|\d+[.)])\s+/;
const CODE = /```[\s\S]*?```|`[^`\n]*`/g;
const FENCE = /^\s*(?:```|~~~)/;

/** The body of `known`, with the items of `fresh` that it lacks. */
export function extendBody(known: Candidate, fresh: Candidate): string {
  const words = new Set(conceptsOf([known.title, known.description, known.body].join('\n')));
  const seen = seenText([...known.evidence, ...fresh.evidence]);
  let { body } = known;
  let added = 0;
  for (const whole of itemsOf(fresh.body)) {
    const item = withoutRestatement(whole, words);
    const news = newsIn(item, words);
    // A command with no words around it has lost the sentence that said what it is for.
    if (news.length === 0 || !/\p{L}/u.test(item.replace(CODE, ''))) continue;
    if (item.length > MAX_ITEM_CHARS || ungroundedCommands(item, seen).length > 0 || contradicts(item, known)) continue;

    const gap = /^- /.test(body.trimEnd().split('\n').at(-1) ?? '') ? '\n' : '\n\n';
    const longer = `${body.trimEnd()}${gap}- ${item.replaceAll('\n', '\n  ')}`;
    if (longer.length > MAX_BODY_CHARS) continue;
    body = longer;
    for (const word of news) words.add(word);
    added += 1;
    if (added === MAX_ITEMS_ADDED) break;
  }
  return body;
}

/** The words that are new, if they are enough to make the text news. */
function newsIn(text: string, known: Set<string>): string[] {
  const own = new Set(conceptsOf(text));
  const news = [...own].filter((word) => !known.has(word));
  return news.length >= MIN_NEW_WORDS && news.length * 2 >= own.size ? news : [];
}

/** A repeat tends to state the rule again before it adds its detail. */
function withoutRestatement(item: string, known: Set<string>): string {
  const [, first = '', rest = ''] = /^((?:[^.`\n]|`[^`\n]*`)+\.) +(\p{Lu}.*)$/su.exec(item) ?? [];
  return rest && newsIn(first, known).length === 0 ? rest : item;
}

/** List items and paragraphs. A code block stays with the line that leads up to it. */
function itemsOf(body: string): string[] {
  const items: string[][] = [];
  let isFenced = false;
  let hasEnded = true;
  for (const line of body.split(/\r?\n/)) {
    const isCode = isFenced || FENCE.test(line);
    if (FENCE.test(line)) isFenced = !isFenced;
    if (!isCode && /^\s*(?:#.*)?$/.test(line)) hasEnded = true;
    else {
      if (items.length === 0 || (!isCode && (hasEnded || BULLET.test(line)))) items.push([]);
      items.at(-1)?.push(isCode ? line : line.replace(BULLET, ''));
      hasEnded = false;
    }
  }
  return (isFenced ? items.slice(0, -1) : items).map((lines) => lines.join('\n'));
}

function contradicts(item: string, known: Candidate): boolean {
  const asLesson = profileOf({ name: '', title: item, description: '', body: '' });
  return findObstacle(asLesson, profileOf(known)) === 'contradiction';
}
