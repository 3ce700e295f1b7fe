import type { Target } from '../../state/generated/lesson.js';
import { digest } from '../core/digest.js';

const LIST_MARK = /^[ \t>]*(?:[-+*]|\d+[.)])(?=\s)/gm;
/** A table's rule, a divider or a heading's underline; and a fence with its language, which a linter may add. */
const LAYOUT_LINE = /^[ \t|:=-]+$|^[ \t]*(?:```|~~~).*/gm;
const LAYOUT = /[\s\ufeff*_`#\\|<>"';,()]+/g;

/** A hash that ignores layout, so that Prettier, markdownlint or new line ends do not count as an edit. */
export function shapeOf(text: string): string {
  return digest(text.replace(/\r/g, '').replace(LAYOUT_LINE, '').replace(LIST_MARK, '').replace(LAYOUT, ''));
}

/** Layout is ignored only in Markdown. In a script it matters. */
export function isProse({ kind, path }: Target): boolean {
  return kind === 'entry' || /\.mdc?$/i.test(path);
}
