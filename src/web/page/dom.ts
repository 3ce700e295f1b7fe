// The only way by which text enters the page: as text nodes, never as markup.
import { findHidden, showHidden } from '../../text/risk/hidden-unicode.js';

export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: string | Attributes = '',
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(describe(document.createElement(tag), attributes), ...children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return fill(describe(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes), ...children);
}

export function fill<T extends Element>(parent: T, ...children: Child[]): T {
  const content = document.createDocumentFragment();
  const add = (child: Child): void => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) content.append(typeof child === 'string' ? reveal(child) : child);
  };
  add(children);
  parent.replaceChildren(content);
  return parent;
}

/** Draws again only if `value` differs, so that a live update keeps focus, selection and open sections. */
export function redrawing<T>(parent: Element, draw: (value: T) => Child): (value: T) => void {
  let drawn: string | null = null;
  return (value) => {
    const next = JSON.stringify(value) ?? '';
    if (next !== drawn) fill(parent, draw(value));
    drawn = next;
  };
}

/** Attributes given as a string are the element's class. */
function describe<T extends Element>(element: T, attributes: string | Attributes): T {
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)) {
    if (value !== undefined && value !== false && value !== '')
      element.setAttribute(name, value === true ? '' : String(value));
  }
  return element;
}

/** Spells out the characters that would hide or reorder what the reviewer reads. */
function reveal(text: string): string {
  return text.replace(/[^\n]+/g, (line) => (findHidden(line) < 0 ? line : showHidden(line)));
}
