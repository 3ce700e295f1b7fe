// Adds to and removes from JSON as text. The edits of jsonc-parser reformat the lines around them and drop comments
// next to a removed item, whereas here removing an item gives back the bytes from before it was added.

import type { Node } from 'jsonc-parser';
import { commaAfter } from './jsonc.js';

/** Appends `value` to a list, or to an object as `key`. */
export function appendItem(text: string, container: Node, value: unknown, key?: string): string {
  const close = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  const lastEnd = last ? last.offset + last.length : container.offset + 1;
  const contentEnd = text.slice(0, close).trimEnd().length;
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, container.offset);
  const isOneLine = blankInside(text, container) === null && !text.slice(container.offset, close).includes('\n');
  const newLine = isOneLine ? '' : lineBreak + outer + unit;
  const json = JSON.stringify(value, null, isOneLine ? undefined : unit).replaceAll('\n', newLine);
  const item = `${newLine}${key === undefined ? '' : `${JSON.stringify(key)}: `}${json}`;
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
  const rest = own < 0 ? text.slice(end) : text.slice(end, own) + text.slice(own + 1);
  // The line break before it may be the end of a comment, unless another follows.
  const start = /^[ \t]*\r?\n/.test(rest) ? text.slice(0, item.offset).trimEnd().length : item.offset;
  const comma = own < 0 && previous ? commaAfter(text, previous.offset + previous.length) : -1;
  return (comma < 0 ? text.slice(0, start) : text.slice(0, comma) + text.slice(comma + 1, start)) + rest;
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
