// Changes to a text that keep every other character, and its kind of line end.

import { applyPatch, structuredPatch } from 'diff';

/** The line, from 1, on which `part` starts. Null unless it is there exactly once. */
export function lineOfOnly(text: string, part: string): number | null {
  const own = withEndsOf(text, part);
  const at = text.indexOf(own);
  return at < 0 || at !== text.lastIndexOf(own) ? null : text.slice(0, at).split('\n').length;
}

/** Replaces the first `removed`, or appends if that is empty. Whole lines that are deleted leave no gap. */
export function replaceIn(text: string, removed: string, added: string): string {
  if (!removed) return appendTo(text, added);
  const own = withEndsOf(text, removed);
  const at = text.indexOf(own);
  const [before, after] = [text.slice(0, at), text.slice(at + own.length)];
  if (added) return before + withEndsOf(text, added) + after;
  const head = before.replace(/(?<=^\ufeff?|\n)[ \t]*(?:(?:[-+*]|\d+[.)]) +)?$/, '');
  if (!/(?:^\ufeff?|\n)$/.test(head) || !/^[ \t]*(?:\r?\n|$)/.test(after)) return before + after;
  const rest = after.replace(/^[ \t]*(?:\r?\n)?/, '');
  if (!rest) return head.replace(/(?<=\n)\r?\n$/, '');
  return head + (/(?:^\ufeff?|\n\r?\n)$/.test(head) ? rest.replace(/^\r?\n/, '') : rest);
}

/** `current` without the change from `before` to `after`. Null if the changed lines have changed again. */
export function takeOut(current: string, before: string, after: string): string | null {
  for (const context of [3, 1, 0]) {
    const patch = structuredPatch('', '', after, before, '', '', { context });
    // With no line to go by, deleted text would come back in any place.
    const result = patch.hunks.every(({ oldLines }) => oldLines > 0 || !after) && applyPatch(current, patch);
    if (result !== false) return result;
  }
  return null;
}

function appendTo(text: string, added: string): string {
  const last = text.trimEnd().split('\n').at(-1) ?? '';
  const wanted = last.startsWith('- ') && added.startsWith('- ') ? 1 : 2;
  const present = text.slice(text.trimEnd().length).split('\n').length - 1;
  return text + withEndsOf(text, `${'\n'.repeat(Math.max(0, wanted - present))}${added.trim()}\n`);
}

function withEndsOf(text: string, part: string): string {
  return part.replace(/\r?\n/g, text.includes('\r\n') ? '\r\n' : '\n');
}
