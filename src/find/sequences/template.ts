import type { Command } from '../../text/shell/command.js';
import { COSMETIC } from './trail.js';

// Writes several runs of a command as one, with a parameter for each part that varied. The result holds only
// text that is in every run, which is what lets a sequence from several agents go to any one of them.

/** Words are compared in pieces, so that "app:v1.2" and "app:v1.3" give "app:v<version>". */
const PIECE =
  /\bv(?=\d+\.\d)|[\s"'=:/@]|(?<=[a-z])-(?=v?\d)|\.[a-z]+\b|(?:(?!\.[a-z]+\b|(?<=[a-z])-v?\d)[^\s"'=:/@])+/gi;
const KINDS: [name: string, shape: RegExp][] = [
  ['version', /^v?\d+\.\d[\w.+-]*$|^(?:major|minor|patch)$/],
  ['number', /^#?\d+$/],
  ['url', /^["']?https?:\/\/\S+$/],
  ['message', /^["'].*\s/s],
  ['path', /\/|\.\w+$|^\.$/],
];
const SHORT_OPTIONS: Record<string, string> = { '-m': 'message', '-b': 'branch', '-o': 'output' };

/** One for each sequence, so that a value which is used twice has one name. */
export class Parameters {
  private readonly names = new Map<string, string>();

  /** `runs` has one command for each session, always in the same order. */
  write(runs: Command[]): string {
    // A text that was cut is not known to be the same, so it is made to differ.
    const lists = runs.map(({ words }, run) => words.map((word) => (word.includes('…') ? `${word}${run}` : word)));
    const places = align(lists);
    const [first = []] = lists;
    const words: string[] = [];
    const count = places[0]?.length ?? 0;
    for (let index = 0; index <= count; index += 1) {
      const gaps = lists.map((list, run) => list.slice((places[run]?.[index - 1] ?? -1) + 1, places[run]?.[index]));
      words.push(...this.writeGap(gaps, words.at(-1) ?? '', runs[0] as Command));
      if (index < count) words.push(first[places[0]?.[index] ?? 0] ?? '');
    }
    const folders = runs.map(({ folder }) => folder);
    return folders.every(Boolean) ? `(cd ${this.writeWord(folders, 'folder')} && ${words.join(' ')})` : words.join(' ');
  }

  private writeGap(all: string[][], before: string, command: Command): string[] {
    const gaps = all.map((gap) => gap.filter((word) => !COSMETIC.test(word)));
    // What some sessions did without is not needed.
    if (gaps.some((gap) => gap.length === 0)) return [];
    const [first = []] = gaps;
    const hint = /^git (?:push|checkout|switch|merge|rebase|pull)$/.test(command.name.join(' ')) ? 'ref' : '';
    const option = SHORT_OPTIONS[before] ?? /^--([a-z][a-z-]*)$/.exec(before)?.[1] ?? '';
    const joined = gaps.map((gap) => gap.join(' '));
    if (gaps.some((gap) => gap.length !== first.length)) return [this.name(joined, option || hint)];
    const columns = first.map((_, index) => gaps.map((gap) => gap[index] ?? ''));
    return columns.map((values, index) => this.writeWord(values, (index === 0 && option) || hint));
  }

  private writeWord(values: string[], hint: string): string {
    if (new Set(values).size === 1) return values[0] ?? '';
    const split = values.map((value) => value.match(PIECE) ?? []);
    const [first = []] = split;
    const room = Math.min(...split.map((pieces) => pieces.length)) - 1;
    const isShared = (place: number): boolean => split.every((pieces) => pieces.at(place) === first.at(place));
    let [start, end] = [0, 0];
    while (start < room && isShared(start)) start += 1;
    while (start + end < room && isShared(-1 - end)) end += 1;
    const [opening, closing] = [first.slice(0, start).join(''), first.slice(first.length - end).join('')];
    const middles = split.map((pieces) => pieces.slice(start, pieces.length - end).join(''));
    // Half of a quoted or computed text would not be a command any more.
    const isBroken = /\$\(|[\n…]/.test(opening) || /["']/.exec(opening)?.[0] !== /["']/.exec(closing)?.[0];
    if (isBroken) return this.name(values, hint);
    const named = /^-{0,2}([a-z][\w-]*)=/i.exec(opening)?.[1]?.toLowerCase();
    return opening + this.name(middles, named ?? hint) + closing;
  }

  private name(values: string[], hint: string): string {
    const id = values.join('\0');
    const kind = KINDS.find(([, shape]) => values.every((value) => shape.test(value)))?.[0];
    const base = kind === 'version' ? kind : hint || kind || 'value';
    const taken = new Set(this.names.values());
    let name = this.names.get(id) ?? base;
    for (let number = 2; !this.names.has(id) && taken.has(name); number += 1) name = `${base}${number}`;
    this.names.set(id, name);
    return `<${name}>`;
  }
}

/** What all the lists have in common, in order: for each list, the places of those items. */
export function align(lists: string[][]): number[][] {
  const common = lists.reduce(longestCommon);
  return lists.map((list) => {
    let place = -1;
    return common.map((item) => {
      place = list.indexOf(item, place + 1);
      return place;
    });
  });
}

function longestCommon(a: string[], b: string[]): string[] {
  let row: string[][] = Array.from({ length: b.length + 1 }, () => []);
  for (const item of a) {
    const next: string[][] = [[]];
    for (const [index, other] of b.entries()) {
      const [diagonal = [], above = [], left = []] = [row[index], row[index + 1], next[index]];
      next.push(item === other ? [...diagonal, item] : above.length >= left.length ? above : left);
    }
    row = next;
  }
  return row.at(-1) ?? [];
}
