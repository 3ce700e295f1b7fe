/** Cyrillic and Greek letters that pass for Latin ones. Those of formulas and units (α, μ, Δ) do not. */
const LETTERS = String.raw`\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458\u04bb\u04cf\u0501\u051b\u051d\u0405\u0406\u0408\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u03bf\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7`;
const LOOK_ALIKE = new RegExp(`[${LETTERS}]`, 'g');
const WORD = /\\[nrt]|[A-Za-z\u0370-\u052f]+/g;
const MIXED = new RegExp(`^(?=.*[A-Za-z])[A-Za-z${LETTERS}]+$`);
const BEFORE_LATIN = new RegExp(`[${LETTERS}][A-Za-z]`);
const NATIVE_LETTER = new RegExp(`(?![${LETTERS}])[\\u0400-\\u052f]`);

/** Replaces each letter that poses as Latin within a Latin word. */
export function replaceLookAlikes(line: string, replace: (letter: string) => string): string {
  if (line.search(LOOK_ALIKE) < 0) return line;
  // Russian and related languages add Cyrillic endings to English words, which is no disguise.
  const inflects = NATIVE_LETTER.test(line);
  return line.replace(WORD, (word) =>
    MIXED.test(word) && (!inflects || BEFORE_LATIN.test(word)) ? word.replace(LOOK_ALIKE, replace) : word,
  );
}
