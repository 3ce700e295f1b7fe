// One line that stands for many runs of a command.
import { groupBy } from '../../core/group.js';
import { type Attempt, isPath, lineOf } from '../../text/failure/attempt.js';

/** What most of the runs share stays. Any other path, number or text becomes a placeholder. */
export function typicalLine(attempts: Attempt[]): string {
  const formsOf = ({ folder, words }: Attempt): string[] => [...new Set([folder, ...words].flatMap(forms))];
  const counts = groupBy(attempts.flatMap(formsOf), String);
  const typical = (word: string): string =>
    forms(word).find((form) => 2 * (counts.get(form)?.length ?? 0) > attempts.length) ?? forms(word).at(-1) ?? word;
  const lines = attempts.map((attempt) => {
    const words = attempt.words.map(typical).filter((word, at, all) => !word.includes('<') || word !== all[at - 1]);
    return lineOf({ ...attempt, folder: typical(attempt.folder), words });
  });
  return (
    [...groupBy(lines, String)].sort((a, b) => b[1].length - a[1].length || a[0].length - b[0].length)[0]?.[0] ?? ''
  );
}

export function withoutNumbers(word: string): string {
  return word.replace(/(?<![\w.-])\d+(?![\w.-])/g, '<number>');
}

/** From the most exact to the least. */
function forms(word: string): string[] {
  const [, name = '', quote = '', value = ''] = /^([\w-]+=)?(["']?)(.*?)\2$/s.exec(word) ?? [];
  const as = (text: string): string => `${name}${quote}${text}${quote}`;
  if (value.includes('…')) return [as('<text>')];
  if (/\s/.test(value) || !isPath(value))
    return [word, quote ? as('<text>') : name || /[a-z][A-Z]/.test(value) ? as('<value>') : withoutNumbers(word)];
  const folders = [...value.matchAll(/[/\\]/g)].map(({ index }) => as(`${value.slice(0, index + 1)}<path>`));
  return [word, withoutNumbers(word), ...folders.reverse(), as('<path>')];
}
