// The marked block in CLAUDE.md, AGENTS.md and the like. The file is handled as bytes (latin1), so that all
// outside the block comes back exactly, whatever its encoding.
import { basename } from 'node:path';
import { ConflictError } from '../../store/changes.js';

const BEGIN = '<!-- skillmine:begin -->';
const END = '<!-- skillmine:end -->';
/** A formatter may indent a mark that follows a list. In git's exclude file, each mark is a comment. */
const MARK = /(?<=^|^\xef\xbb\xbf)(?:# |[ \t]*)<!-- skillmine:(begin|end|lesson \S+) -->[ \t]*(?:\r?\n|$)/gm;

interface Mark {
  word: string;
  start: number;
  end: number;
}

/** The text of a lesson's entry, with Unix line ends, or null if the file has none. */
export function readEntry(path: string, file: Buffer | null, name: string): string | null {
  const text = file?.toString('latin1') ?? '';
  const [, mark, next] = around(findMarks(path, text), name);
  if (!mark || !next) return null;
  return `${Buffer.from(text.slice(mark.end, next.start), 'latin1').toString().replaceAll('\r\n', '\n').trim()}\n`;
}

/** The file with this entry added or replaced. */
export function writeEntry(path: string, file: Buffer | null, name: string, content: string): Buffer {
  const text = file?.toString('latin1') ?? '';
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const lead = basename(path) === 'exclude' ? '# ' : '';
  const lines = `${lead}<!-- skillmine:lesson ${name} -->\n${content}\n`;
  const entry = Buffer.from(lines.replace(/\r?\n/g, eol)).toString('latin1');
  const marks = findMarks(path, text);
  const last = marks.at(-1);
  if (last) {
    const [, from = last, to = last] = around(marks, name);
    return Buffer.from(text.slice(0, from.start) + entry + text.slice(to.start), 'latin1');
  }
  // The line ends around the block tell `removeEntry` how the file was: absent, or with or without a last line end.
  const added = `${lead}${BEGIN}${eol}${entry}${lead}${END}`;
  const isOpenEnded = text !== '' && !text.endsWith('\n');
  return Buffer.from(isOpenEnded ? text + eol + eol + added : text + (file ? eol : '') + added + eol, 'latin1');
}

/** The file without this entry. The block goes with its last entry, and so does a file that was made for it. */
export function removeEntry(path: string, file: Buffer, name: string): Buffer | null {
  const text = file.toString('latin1');
  const [previous, mark, next] = around(findMarks(path, text), name);
  if (!previous || !mark || !next) return file;
  if (previous.word !== 'begin' || next.word !== 'end' || text.slice(previous.end, mark.start).trim())
    return Buffer.from(text.slice(0, mark.start) + text.slice(next.start), 'latin1');
  const [before, after] = [text.slice(0, previous.start), text.slice(next.end)];
  if (!before && !after.trim()) return null;
  const gap = text[next.end - 1] === '\n' ? /(?<=^|\n)\r?\n$/ : /\r?\n\r?\n$/;
  return Buffer.from(before.replace(gap, '') + after, 'latin1');
}

/** The text with these lessons' entries blanked out. Every other line keeps its number. */
export function withoutRules(text: string, names: string[]): string {
  return text.replace(/<!-- skillmine:lesson (\S+) -->[\s\S]*?(?=<!-- skillmine:)/g, (entry, name) =>
    names.includes(name) ? entry.replace(/[^\n]+/g, '') : entry,
  );
}

export function holdsOnlyRules(text: string | null): boolean {
  return text?.includes(BEGIN) === true && text.replace(new RegExp(`${BEGIN}.*?${END}`, 'gs'), '').trim() === '';
}

/** A merge of two branches may leave two blocks in a file. */
function findMarks(path: string, text: string): Mark[] {
  if (text.includes('\0')) throw new ConflictError(`${path} is not UTF-8 text (UTF-16, perhaps). Save it as UTF-8.`);
  const marks = [...text.matchAll(MARK)].map(({ 0: whole, 1: word = '', index }) => ({
    word,
    start: index,
    end: index + whole.length,
  }));
  if (/^(?:bl*e)*$/.test(marks.map(({ word }) => word[0]).join(''))) return marks;
  throw new ConflictError(`${path} must hold one line ${BEGIN} and, after it, one line ${END}. Mend it by hand.`);
}

/** The mark of an entry, with the marks before and after it. Empty if there is none. */
function around(marks: Mark[], name: string): Mark[] {
  const index = marks.findIndex(({ word }) => word === `lesson ${name}`);
  return index < 0 ? [] : marks.slice(index - 1, index + 2);
}
