import { hasThemeWork, hasUnreadTurns } from '../../store/turns.js';
// Brings the themes up to date with the turns that were read, and keeps their ids.

import { setImmediate as yieldToLoop } from 'node:timers/promises';
import type { ThemeRecord } from '../../../state/generated/theme.js';
import { digest } from '../../core/digest.js';
import { getMeta, setMeta } from '../../store/meta.js';
import type { Store } from '../../store/store.js';
import {
  hasThemeRecord,
  listGrouped,
  listThemeRecords,
  replaceGrouped,
  saveMember,
  saveThemeRecords,
} from '../../store/themes.js';
import { countTurns, listTurns, type StoredTurn } from '../../store/turns.js';
import { weightOf } from '../../text/meaning.js';
import { type Group, groupTurns } from './group.js';
import { digestOfKey, eachKey, keyOf } from './keys.js';
import { readTurns } from './turns.js';

const TURNS_PER_COMMIT = 2000;
/** New turns join the known themes at once. A long history is grouped afresh only when it has grown by this much. */
const REGROUP = { growth: 1.05, alwaysUpTo: 3000 };
const ID_CHARS = 8;

export async function updateThemes(store: Store, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && hasThemeWork(store)) {
    store.write(() => advance(store));
    await yieldToLoop();
  }
}

/** In one go, for a caller that holds the write lock. After a pass there is nothing left to do. */
export function catchUpThemes(store: Store): void {
  while (hasThemeWork(store)) advance(store);
}

function advance(store: Store): void {
  const [count, before] = [countTurns(store), getMeta(store, 'turns_grouped')];
  const regroups = before === undefined || count <= REGROUP.alwaysUpTo || count >= before * REGROUP.growth;
  const turns = readTurns(store, TURNS_PER_COMMIT);
  if (!regroups) assign(store, turns);
  else if (!hasUnreadTurns(store)) regroup(store);
  setMeta(store, 'themes_changed', true);
}

function assign(store: Store, turns: StoredTurn[]): void {
  const themes = new Map(listGrouped(store).flatMap(({ id, keys }) => keys.map((key) => [key, id])));
  for (const turn of turns) {
    eachKey(turn, weightOf, (a, b, sentence, clarity) => {
      const theme = themes.get(digestOfKey(keyOf(a, b)));
      if (theme) saveMember(store, theme, { turn: turn.seq, sentence, clarity });
    });
  }
}

function regroup(store: Store): void {
  const records = [...listThemeRecords(store).values()].filter(({ joined }) => !joined);
  const ownersOf = (some: ThemeRecord[]): Map<string, string> =>
    new Map(some.flatMap(({ id, keys }) => keys.map((key) => [key, id])));
  const groups = groupTurns(listTurns(store), ownersOf(records.filter(({ verdict }) => verdict)));
  const owners = ownersOf(records.filter(({ verdict }) => !verdict));
  const taken = new Set<string>();
  const named: ThemeRecord[] = [];
  const themes = groups.map((group) => {
    const known = group.id ?? group.keys.map((key) => owners.get(key)).find((id) => id && !taken.has(id));
    const id = known ?? freshId(store, group);
    const [lead = ''] = group.keys;
    if (!group.id && owners.get(lead) !== id) named.push({ v: 1, id, keys: group.keys });
    taken.add(id);
    return { ...group, id };
  });
  saveThemeRecords(store, named);
  replaceGrouped(store, themes);
  setMeta(store, 'turns_grouped', countTurns(store));
}

function freshId(store: Store, { keys: [lead = ''] }: Group): string {
  let id = lead.slice(0, ID_CHARS);
  while (hasThemeRecord(store, id)) id = digest(id).slice(0, ID_CHARS);
  return id;
}
