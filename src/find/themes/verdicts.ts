// What the user or a model says of themes. It is journalled, and holds when the themes are grouped again.

import type { ThemeRecord } from '../../../state/generated/theme.js';
import type { Store } from '../../store/store.js';
import { listGrouped, listThemeRecords, saveThemeRecords } from '../../store/themes.js';

type Judge = NonNullable<ThemeRecord['by']>;

/** With no verdict, it takes an earlier one back. A model never overrules the user. */
export function judgeTheme(store: Store, id: string, verdict: ThemeRecord['verdict'], by: Judge): void {
  const record = currentRecord(store, id);
  if (!record || (by === 'model' && (record.by === 'user' || record.verdict === verdict))) return;
  saveThemeRecords(store, [{ v: 1, id, keys: record.keys, ...(verdict && { verdict, by }) }]);
}

/** The others become part of the first. A theme on which the user has decided is not joined to another. */
export function joinThemes(store: Store, [id = '', ...others]: string[]): void {
  const home = currentRecord(store, id);
  const parts = others
    .flatMap((other) => (other === id ? [] : (currentRecord(store, other) ?? [])))
    .filter(({ by }) => by !== 'user');
  if (!home || home.verdict === 'dismissed' || parts.length === 0) return;
  saveThemeRecords(store, [
    { ...home, keys: [home, ...parts].flatMap(({ keys }) => keys), verdict: 'kept', by: home.by ?? 'model' },
    ...parts.map((part): ThemeRecord => ({ v: 1, id: part.id, keys: [], joined: id })),
  ]);
}

/** With the keys that the theme has now. */
function currentRecord(store: Store, id: string): ThemeRecord | undefined {
  const record = listThemeRecords(store).get(id);
  const grouped = listGrouped(store).find((theme) => theme.id === id);
  if (!record || !grouped) return undefined;
  return { ...record, keys: [...new Set([...grouped.keys, ...(record.verdict ? record.keys : [])])] };
}
