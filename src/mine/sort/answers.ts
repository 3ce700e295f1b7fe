// Takes from a sorter's reply all that can be used, however sloppy it is.

import type { ThemeFact } from '../../../state/generated/theme.js';
import { asList, asObject, asString } from '../../core/json.js';
import type { Theme, Turn } from '../../core/theme.js';
import { newThemeId } from '../../find/themes/load.js';
import { recordOfAnswer, shareAnswers, sourcesOf } from '../../find/themes/record.js';
import { saveThemeFacts } from '../../store/themes.js';
import { saveSortedTurns } from '../../store/turns.js';
import { excerpt, squeeze } from '../../text/cut.js';
import type { Gate } from '../backends/gate.js';
import { entriesIn, type Reply } from '../reply.js';

const MAX_CHARS = { id: 64, label: 160 };

interface ListedTheme {
  name: string;
  label: string;
  kind: unknown;
  /** From 0. */
  lines: number[];
}

interface Asked {
  gate: Gate;
  themes: Theme[];
  /** The turns that each line stands for. */
  lines: Turn[][];
}

/** Those that name a line of the prompt. */
export function themesIn(reply: Reply, lineCount: number): ListedTheme[] {
  // The last number before a cut may be the start of a longer one.
  const unfinished = asObject(reply.cutIn === 'themes' && reply.unfinished);
  const entries = [...entriesIn(reply, 'themes'), { ...unfinished, turns: asList(unfinished.turns).slice(0, -1) }];
  return entries.flatMap(({ id, label, kind, turns }) => {
    const numbers = [turns].flat().map((each) => Number(/^\[?(\d+)\]?$/.exec(String(each).trim())?.[1]));
    const lines = numbers.filter((number) => number >= 1 && number <= lineCount).map((number) => number - 1);
    const name = typeof id === 'number' ? String(id) : asString(id) || asString(label);
    return name && lines.length > 0 ? { name, label: asString(label) || name.replace(/[-_]/g, ' '), kind, lines } : [];
  });
}

/** A turn that no theme lists is in none, unless the reply breaks off. Then it is asked about again. */
export function saveAnswers(reply: Reply, { gate: { store, redact }, themes, lines }: Asked): void {
  // An id or a label that is known, in any spelling, means the same theme. The largest has the first claim.
  const known = new Map<string, string>();
  const learn = (id: string, keys: string[]): void => {
    for (const key of keys) if (!known.has(key)) known.set(key, id);
  };
  const sorted = themes.filter(({ sortedBy, lessons }) => sortedBy === 'model' || lessons.length > 0);
  for (const theme of sorted) {
    const names = [...theme.ids, theme.name ?? [], theme.lessons.map(({ name }) => name)].flat();
    learn(homeOf(theme), [...names.map((name) => `id ${squeeze(name)}`), `label ${squeeze(theme.label)}`]);
  }
  const labelled = new Set(sorted.filter(({ labelFrom }) => labelFrom.length > 0).map(homeOf));

  const answers = lines.map(() => new Set<string>());
  const facts: Omit<ThemeFact, 'v'>[] = [];
  for (const listed of themesIn(reply, lines.length)) {
    const [name, label] = [excerpt(redact(listed.name), MAX_CHARS.id), excerpt(redact(listed.label), MAX_CHARS.label)];
    const turns = listed.lines.flatMap((at) => lines[at] ?? []);
    const keys = [`id ${squeeze(name)}`, `label ${squeeze(label)}`];
    const id = keys.map((key) => known.get(key)).find(Boolean) ?? newThemeId(name, turns[0]?.id ?? '');
    learn(id, keys);
    for (const at of listed.lines) answers[at]?.add(id);
    if (labelled.has(id)) continue;
    labelled.add(id);
    const kind = listed.kind === 'request' || listed.kind === 'wish' ? listed.kind : undefined;
    facts.push({ id, name, label, ...(kind && { kind }), from: sourcesOf(turns) });
  }
  saveThemeFacts(store, facts);
  const records = lines.flatMap((turns, at) => {
    const ids = [...(answers[at] ?? [])];
    return ids.length === 0 && reply.cutIn === 'themes' ? [] : turns.map((turn) => recordOfAnswer(turn, ids));
  });
  saveSortedTurns(store, records);
  shareAnswers(store);
}

/** The id under which its sorted turns are stored. The one that the user sees may be an earlier row's, and move on. */
function homeOf({ id, ids, turns }: Theme): string {
  return ids.find((each) => turns.some(({ themes }) => themes?.includes(each))) ?? id;
}
