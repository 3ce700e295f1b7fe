/** Invisible and direction-changing characters, and controls other than tab and line breaks. */
export const HIDDEN = /(?![\t\n\r])[\p{Default_Ignorable_Code_Point}\p{Cc}\u2028\u2029\ufff9-\ufffb]/gu;

const JOINING_SCRIPT = 'Arab Syrc Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr'.replace(
  /(\w+) ?/g,
  '\\p{scx=$1}',
);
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

/** Cyrillic and Greek letters that pass for Latin ones. Those of formulas and units (α, μ, Δ) do not. */
const LETTERS = String.raw`\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458\u04bb\u04cf\u0501\u051b\u051d\u0405\u0406\u0408\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u03bf\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7`;
const LOOK_ALIKE = new RegExp(`[${LETTERS}]`, 'g');
const WORD = /\\[nrt]|[A-Za-z\u0370-\u052f]+/g;
const MIXED = new RegExp(`^(?=.*[A-Za-z])[A-Za-z${LETTERS}]+$`);
const BEFORE_LATIN = new RegExp(`[${LETTERS}][A-Za-z]`);
const NATIVE_LETTER = new RegExp(`(?![${LETTERS}])[\\u0400-\\u052f]`);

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

/** Replaces each letter that poses as Latin within a Latin word. */
function replaceLookAlikes(line: string, replace: (letter: string) => string): string {
  if (line.search(LOOK_ALIKE) < 0) return line;
  // Russian and related languages add Cyrillic endings to English words, which is no disguise.
  const inflects = NATIVE_LETTER.test(line);
  return line.replace(WORD, (word) =>
    MIXED.test(word) && (!inflects || BEFORE_LATIN.test(word)) ? word.replace(LOOK_ALIKE, replace) : word,
  );
}
