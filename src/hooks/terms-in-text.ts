/** Whether `term` stands in `text` as whole words, in scripts that set words apart. It is text, never a pattern. */
export function holdsTerm(text: string, term: string): boolean {
  if (!term) return false;
  for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + 1)) {
    const runsIn = isWordChar(term[0]) && isWordChar(text[at - 1]);
    const runsOn = isWordChar(term.at(-1)) && isWordChar(text[at + term.length]);
    if (!runsIn && !runsOn) return true;
  }
  return false;
}

/** Latin, Greek and Cyrillic letters have two cases, and CJK has none. A Unicode class is slow to compile. */
function isWordChar(char = ''): boolean {
  return /[\d_]/.test(char) || char.toLowerCase() !== char.toUpperCase();
}
