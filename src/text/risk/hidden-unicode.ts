import { replaceLookAlikes } from './look-alikes.js';

/** Invisible and direction-changing characters, and controls other than tab and line breaks. */
export const HIDDEN = /(?![\t\n\r])[\p{Default_Ignorable_Code_Point}\p{Cc}\u2028\u2029\ufff9-\ufffb]/gu;

const JOINING_SCRIPT = [
  'Arab',
  'Syrc',
  'Deva',
  'Beng',
  'Guru',
  'Gujr',
  'Orya',
  'Taml',
  'Telu',
  'Knda',
  'Mlym',
  'Sinh',
  'Mymr',
  'Khmr',
]
  .map((script) => `\\p{scx=${script}}`)
  .join('');
const RIGHT_TO_LEFT = String.raw`[\p{sc=Arab}\p{sc=Hebr}]`;

/** Each of these allows one invisible character at a time, so no run of them can carry a message. */
const LEGITIMATE = [
  String.raw`(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})`,
  String.raw`(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]|(?<=[\d#*])\ufe0f(?=\u20e3)`,
  String.raw`(?<=[${JOINING_SCRIPT}])[\u200c\u200d]`,
  String.raw`(?<=${RIGHT_TO_LEFT}[ .,:!?)]?)[\u200e\u200f\u061c]|[\u200e\u200f](?=${RIGHT_TO_LEFT})`,
  String.raw`(?<=[\p{sc=Thai}\p{sc=Khmr}\p{sc=Laoo}\p{sc=Mymr}])\u200b`,
  String.raw`(?<=\p{sc=Han})[\ufe00-\ufe02\u{e0100}-\u{e011f}]`,
  // The flags of England, Scotland and Wales are spelt in tag characters.
  ...['gbeng', 'gbsct', 'gbwls'].map((region) => `\u{1f3f4}${toTags(region)}\u{e007f}`),
].join('|');

let legitimate: RegExp | undefined;

/** The offset of the line's first hidden character that no emoji or script accounts for, or -1. */
export function findHidden(line: string): number {
  if (line.search(HIDDEN) < 0) return -1;
  legitimate ??= new RegExp(LEGITIMATE, 'gu');
  return line.replace(legitimate, (match) => ' '.repeat(match.length)).search(HIDDEN);
}

/** The offset of the line's first letter that poses as a Latin one, or -1. */
export function findLookAlike(line: string): number {
  const marked = replaceLookAlikes(line, () => '?');
  return marked === line ? -1 : marked.split('').findIndex((char, index) => char !== line[index]);
}

export function showHidden(text: string): string {
  return replaceLookAlikes(text, showCode).replace(HIDDEN, showCode);
}

function showCode(char: string): string {
  const code = (char.codePointAt(0) as number).toString(16).toUpperCase();
  return `<U+${code.padStart(4, '0')}>`;
}

function toTags(text: string): string {
  return String.fromCodePoint(...Array.from(text, (char) => 0xe0000 + char.charCodeAt(0)));
}
