import type { Rule, Span } from './rule.js';

/** Characters are told apart by their low seven bits only, so each hit is checked against the text. */
const ASCII = 128;

interface Hit {
  rule: Rule;
  index: number;
  trigger: string;
}

interface Automaton {
  /** The next state, at `state * ASCII + character`. */
  next: Uint16Array;
  accepts: Uint8Array;
  hits: Hit[][];
}

/** Finds every rule's triggers in one pass (Aho-Corasick), so clean text costs one look-up a character. */
export function createScanner(rules: readonly Rule[]): (text: string) => Span[] {
  const { next, accepts, hits } = buildAutomaton(rules);
  return (text: string): Span[] => {
    const found: Span[] = [];
    let resume: number[] | undefined;
    let state = 0;
    for (let i = 0, { length } = text; i < length; i++) {
      state = next[(state << 7) | (text.charCodeAt(i) & 127)] as number;
      if (accepts[state] === 0) continue;
      resume ??= [];
      for (const { rule, index, trigger } of hits[state] as Hit[]) {
        const at = i + 1 - trigger.length;
        if (!text.startsWith(trigger, at)) continue;
        if (at >= (resume[index] ?? 0)) resume[index] = rule.find(text, at, found);
      }
    }
    return found;
  };
}

function buildAutomaton(rules: readonly Rule[]): Automaton {
  const size = rules.flatMap((rule) => rule.triggers).join('').length + 1;
  const next = new Uint16Array(size * ASCII);
  const hits: Hit[][] = [[]];
  for (const [index, rule] of rules.entries()) {
    for (const trigger of rule.triggers) {
      let state = 0;
      for (const letter of trigger) {
        const cell = state * ASCII + (letter.charCodeAt(0) % ASCII);
        next[cell] ||= hits.push([]) - 1;
        state = next[cell] as number;
      }
      hits[state]?.push({ rule, index, trigger });
    }
  }
  linkSuffixes(next, hits);
  return { next, hits, accepts: Uint8Array.from(hits, (list) => Math.min(list.length, 1)) };
}

/** Gives each state of the trie the moves and hits of its longest suffix. */
function linkSuffixes(next: Uint16Array, hits: Hit[][]): void {
  const queue = [{ state: 0, suffix: 0 }];
  for (const { state, suffix } of queue) {
    const row = state * ASCII;
    if (state > 0) hits[state]?.push(...(hits[suffix] as Hit[]));
    for (let code = 0; code < ASCII; code++) {
      const fallback = state > 0 ? (next[suffix * ASCII + code] as number) : 0;
      const child = next[row + code];
      if (child) queue.push({ state: child, suffix: fallback });
      else next[row + code] = fallback;
    }
  }
}
