// The one place that knows what earlier releases stored. The index's tables are upgraded by state/migrations.

import { getMeta, setMeta } from '../meta.js';
import type { Store } from '../store.js';
import { mergeEdits } from './edits.js';
import { addShapes } from './shapes.js';
import { setThemesAside } from './themes.js';
import { mergeReserved } from './usage.js';

/** Oldest first. Each runs again after a crash or the loss of the index, so it must leave converted data alone. */
const CONVERSIONS: ((store: Store) => void)[] = [addShapes, mergeEdits, mergeReserved, setThemesAside];

export function needsConverting(store: Store): boolean {
  return getMeta(store, 'conversions') !== CONVERSIONS.length;
}

/** The caller holds the write lock, has indexed the journals, and indexes them again afterwards. */
export function convert(store: Store): void {
  for (const conversion of CONVERSIONS) conversion(store);
  setMeta(store, 'conversions', CONVERSIONS.length);
}
