// Edits JSON with comments as text. jsonc-parser's own `modify` lays out the lines that it touches anew and drops
// the comments on them. Here, removing an item gives back the bytes from before it was added.

import { createScanner, getNodeValue, type Node } from 'jsonc-parser';
import { isObject } from '../core/json.js';
import { nodeAt } from './jsonc.js';

/** With `undefined`, the key is removed. The parent of `path` must be an object, and is made if it is absent. */
export function setInJsonc(text: string, path: string[], value: unknown): string {
  const [above, key] = [path.slice(0, -1), path.at(-1) as string];
  const parent = nodeAt(text, above);
  if (parent?.type !== 'object') return value === undefined ? text : setInJsonc(text, above, { [key]: value });
  const [property, duplicate] = (parent.children ?? []).filter((each) => each.children?.[0]?.value === key);
  const surplus = value === undefined ? property : duplicate;
  if (surplus) return setInJsonc(removeItem(text, surplus), path, value);
  if (value === undefined) return text;
  const node = property?.children?.[1];
  if (!node) return appendItem(text, parent, value, key);

  const old: unknown = getNodeValue(node);
  if (spell(old) === spell(value)) return text;
  if (Array.isArray(old) && Array.isArray(value)) return setItems(text, path, value);
  if (isObject(old) && isObject(value))
    return Object.keys({ ...old, ...value }).reduce((now, each) => setInJsonc(now, [...path, each], value[each]), text);
  return replaceNode(text, node, commentsIn(text, node) + spell(value));
}

function setItems(text: string, path: string[], items: unknown[]): string {
  let edited = text;
  for (let index = 0; ; ) {
    const list = nodeAt(edited, path) as Node;
    const [present, wanted] = [list.children?.[index], items[index]];
    if (present && spell(getNodeValue(present)) === spell(wanted)) index += 1;
    else if (present) edited = removeItem(edited, present);
    else if (wanted === undefined) return edited;
    else edited = appendItem(edited, list, wanted);
  }
}

/** The comments inside a value, each on a line of its own, so that they can be kept when the value is replaced. */
function commentsIn(text: string, node: Node): string {
  const source = text.slice(node.offset, node.offset + node.length);
  const indent = indentAt(text, node.offset);
  const scanner = createScanner(source);
  let comments = '';
  while (scanner.getPosition() < source.length) {
    scanner.scan();
    const token = source.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (token.startsWith('/')) comments += token + lineEnd(text) + indent;
  }
  return comments;
}

function spell(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spell).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, each]) => `${JSON.stringify(key)}: ${spell(each)}`)
    .join(', ')} }`;
}

function lineEnd(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** Appends `value` to a list, or to an object as `key`. */
export function appendItem(text: string, container: Node, value: unknown, key?: string): string {
  const close = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  const lastEnd = last ? last.offset + last.length : container.offset + 1;
  const contentEnd = text.slice(0, close).trimEnd().length;
  const lineBreak = lineEnd(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, container.offset);
  const isOneLine = blankInside(text, container) === null && !text.slice(container.offset, close).includes('\n');
  const newLine = isOneLine ? '' : lineBreak + outer + unit;
  const json = isOneLine ? spell(value) : JSON.stringify(value, null, unit).replaceAll('\n', newLine);
  const item = `${isOneLine ? ' ' : newLine}${key === undefined ? '' : `${JSON.stringify(key)}: `}${json}`;
  const gap = text.slice(contentEnd, close);
  if (!last)
    return (
      text.slice(0, contentEnd) + item + (isOneLine || gap.includes('\n') ? gap : lineBreak + outer) + text.slice(close)
    );
  // It goes after any comment on the last item's line, while the comma goes before that comment.
  const [before, after] = commaAfter(text, lastEnd) < 0 ? [',', ''] : ['', ','];
  return text.slice(0, lastEnd) + before + text.slice(lastEnd, contentEnd) + item + after + text.slice(contentEnd);
}

/** Removes an item of a list, or a property of an object, with its comma. */
export function removeItem(text: string, item: Node): string {
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const end = item.offset + item.length;
  const own = commaAfter(text, end);
  const rest = commentsIn(text, item) + (own < 0 ? text.slice(end) : text.slice(end, own) + text.slice(own + 1));
  const before = text.slice(0, item.offset);
  // The line break before it may be the end of a comment, so it goes only if another follows.
  const endsLine = /^[ \t]*\r?\n/.test(rest);
  const isLast = item === siblings.at(-1) && !/\n[ \t]*$/.test(before);
  const front = endsLine ? before.trimEnd() : isLast ? before.replace(/ $/, '') : before;
  const back = endsLine || isLast ? rest : rest.replace(/^ /, '');
  const comma = own < 0 && previous ? commaAfter(text, previous.offset + previous.length) : -1;
  return (comma < 0 ? front : front.slice(0, comma) + front.slice(comma + 1)) + back;
}

/** The white space in a list or object that holds nothing else, not even a comment. Otherwise null. */
export function blankInside(text: string, container: Node): string | null {
  const inside = text.slice(container.offset + 1, container.offset + container.length - 1);
  return inside.trim() === '' ? inside : null;
}

export function replaceNode(text: string, node: Node, replacement: string): string {
  return text.slice(0, node.offset) + replacement + text.slice(node.offset + node.length);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/** The offset of the comma that follows `position`, past white space and comments, or -1. */
function commaAfter(text: string, position: number): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(position);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : -1;
}
