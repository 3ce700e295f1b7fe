// Changes one value in JSON with comments, and nothing else. jsonc-parser's own `modify` lays out the lines that it
// touches anew, and drops or moves the comments on them.

import { createScanner, getNodeValue, type Node } from 'jsonc-parser';
import { isObject } from '../model/json.js';
import { commaAfter, nodeAt } from './jsonc.js';

/** With `undefined`, the key is removed. The parent of `path` must be an object, and is made if it is absent. */
export function setInJsonc(text: string, path: string[], value: unknown): string {
  const [above, key] = [path.slice(0, -1), path.at(-1) as string];
  const parent = nodeAt(text, above);
  if (parent?.type !== 'object') return value === undefined ? text : setInJsonc(text, above, { [key]: value });
  const [property, repeat] = (parent.children ?? []).filter((each) => each.children?.[0]?.value === key);
  const surplus = value === undefined ? property : repeat;
  if (surplus) return setInJsonc(removeChild(text, surplus), path, value);
  if (value === undefined) return text;
  const node = property?.children?.[1];
  if (!node) return appendChild(text, parent, `${JSON.stringify(key)}: ${spell(value)}`);

  const old: unknown = getNodeValue(node);
  if (spell(old) === spell(value)) return text;
  if (Array.isArray(old) && Array.isArray(value)) return setItems(text, path, value.map(spell));
  if (isObject(old) && isObject(value))
    return Object.keys({ ...old, ...value }).reduce((now, each) => setInJsonc(now, [...path, each], value[each]), text);
  return splice(text, node.offset, endOf(node), commentsIn(text, node) + spell(value));
}

function setItems(text: string, path: string[], items: string[]): string {
  let edited = text;
  for (let index = 0; ; ) {
    const list = nodeAt(edited, path) as Node;
    const [present, wanted] = [list.children?.[index], items[index]];
    if (present && spell(getNodeValue(present)) === wanted) index += 1;
    else if (present) edited = removeChild(edited, present);
    else if (wanted === undefined) return edited;
    else edited = appendChild(edited, list, wanted);
  }
}

function appendChild(text: string, parent: Node, child: string): string {
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const end = text.slice(0, close).trimEnd().length;
  const hasTrailingComma = last !== undefined && commaAfter(text, endOf(last)) >= 0;
  const isOpened = text.slice(end, close).includes('\n');
  const isFresh = !last && !parent.parent && !isOpened;
  const sibling = last && /\n([ \t]*)$/.exec(text.slice(0, last.offset))?.[1];
  const indent = sibling ?? `${/\n([ \t]*)$/.exec(text.slice(0, close))?.[1] ?? ''}  `;
  const gap = isOpened || isFresh ? lineEnd(text) + indent : last ? ' ' : '';
  const added = splice(text, end, end, gap + child + (hasTrailingComma ? ',' : '') + (isFresh ? lineEnd(text) : ''));
  return last && !hasTrailingComma ? splice(added, endOf(last), endOf(last), ',') : added;
}

function removeChild(text: string, child: Node): string {
  const siblings = child.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(child) - 1];
  const after = commaAfter(text, endOf(child));
  const uncoupled = after >= 0 ? splice(text, after, after + 1, '') : text;
  const [front, back] = [uncoupled.slice(0, child.offset) + commentsIn(text, child), uncoupled.slice(endOf(child))];
  const ownLine = /\r?\n[ \t]*$/.exec(front);
  let removed = front + back.replace(/^[ \t]+/, '');
  if (ownLine && /^[ \t]*\r?\n/.test(back)) removed = front.slice(0, ownLine.index) + back.replace(/^[ \t]+/, '');
  else if (!ownLine && after < 0 && previous) removed = front.replace(/[ \t]+$/, '') + back;
  if (after >= 0 || !previous) return removed;
  const before = commaAfter(removed, endOf(previous));
  return splice(removed, before, before + 1, '');
}

/** Each on a line of its own, so that they outlive the value that they stood in. */
function commentsIn(text: string, node: Node): string {
  const source = text.slice(node.offset, endOf(node));
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', node.offset) + 1))?.[0];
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

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
