// Format 2 kept edits and decisions on repeats in edits.jsonl. Each line names the decision that it `follows`.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../core/group.js';
import { asObject, asString, parseJson } from '../../core/json.js';
import { decisionJournal } from '../decisions.js';
import type { Store } from '../store.js';
import { readLines, rewriteLines } from './lines.js';

const EDITS_FILE = 'edits.jsonl';

export function mergeEdits(store: Store): void {
  const fieldOf = (line: string, field: string): string => asString(asObject(parseJson(line))[field]);
  rewriteLines(store, decisionJournal.name, (decisions) => {
    const [merged, ids] = [new Set(decisions), decisions.map((line) => fieldOf(line, 'decision'))];
    const edits = readLines(store, EDITS_FILE).filter((line) => !merged.has(line));
    // An edit whose decision was forgotten stays behind the edit before it, since an undo must follow what it undoes.
    let place = -1;
    const after = groupBy(edits, (line) => {
      place = Math.max(place, ids.indexOf(fieldOf(line, 'follows') || '-'));
      return String(place);
    });
    return [
      ...(after.get('-1') ?? []),
      ...decisions.flatMap((line, index) => [line, ...(after.get(String(index)) ?? [])]),
    ];
  });
  rmSync(join(store.paths.state, EDITS_FILE), { force: true });
}
