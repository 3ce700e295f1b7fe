// Formats 1 and 2 gave a call that was on its way no cost, and kept its estimate apart, as `reserved`.

import { asObject, isObject, parseJson } from '../../core/json.js';
import { usageJournal } from '../ledger.js';
import type { Store } from '../store.js';
import { rewriteLines } from './lines.js';

/** Only a call that never ended still counts by that line, so it gets a later one. */
export function mergeReserved(store: Store): void {
  rewriteLines(store, usageJournal.name, (lines) => {
    const latest = new Map(lines.map((line) => asObject(parseJson(line))).map((call) => [call.id, call]));
    const unended = [...latest.values()].flatMap(({ reserved, ...call }) =>
      call.status === 'sent' && isObject(reserved) ? JSON.stringify({ ...call, ...reserved }) : [],
    );
    return [...lines, ...unended];
  });
}
