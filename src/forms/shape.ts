import { digest } from '../model/digest.js';

const LIST_MARK = /^[ \t>]*(?:[-+*]|\d+[.)])(?=\s)/gm;
/** A table's rule, a divider or a heading's underline; and a fence with its language, which a linter may add. */
const LAYOUT_LINE = /^[ \t|:=-]+$|^[ \t]*(?:```|~~~).*/gm;
const LAYOUT = /[\s\ufeff*_`#\\|<>"';,()]+/g;

/** The same for a text and for what Prettier, markdownlint or git's line ends make of it. An edit of a word changes it. */
export function shapeOf(text: string): string {
  return digest(text.replace(/\r/g, '').replace(LAYOUT_LINE, '').replace(LIST_MARK, '').replace(LAYOUT, ''));
}
