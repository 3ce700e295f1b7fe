// themes.jsonl: what the model and the user have said of each theme.

import { type ThemeFact, validateThemeFact } from '../../state/generated/theme.js';
import { provenanceOf } from '../core/material.js';
import { termsOf } from '../text/terms.js';
import { coversMaterial } from './erase/erasure.js';
import { appendRecords, type Journal } from './journal.js';
import type { Store } from './store.js';

export const themeJournal: Journal<ThemeFact> = {
  name: 'themes.jsonl',
  version: 2,
  isRecord: validateThemeFact,
  clear: 'DELETE FROM theme_facts',
  index: (store, fact) =>
    void store.upsert('theme_facts', { decision: fact.decision ?? null, record: JSON.stringify(fact) }),
  /** Only the label is erased. The theme is then named by one of the user's sentences. */
  without(fact, erasure) {
    const { label, name, written, from = [], ...rest } = fact;
    const isGone = coversMaterial(erasure, { text: [label, name, written?.file], from: from.map(provenanceOf) });
    const hasSecret = [label ?? '', name ?? ''].some((text) => erasure.redact(text) !== text);
    return isGone || hasSecret ? rest : fact;
  },
};

/** Oldest first, without those whose decision was undone. */
export function listThemeFacts(store: Store): ThemeFact[] {
  const query = `SELECT record FROM theme_facts f WHERE decision IS NULL
    OR EXISTS (SELECT 1 FROM decisions d WHERE d.decision = f.decision AND NOT undone) ORDER BY seq`;
  return store.records(query);
}

export function saveThemeFacts(store: Store, facts: Omit<ThemeFact, 'v'>[]): void {
  const records = facts.map((fact): ThemeFact => ({ v: 2, ...fact }));
  appendRecords(store, themeJournal, records);
}

/** For recall: what the user typed in a lesson's theme, and the words that they used for nothing else. */
export interface RecallKeys {
  wordings: string[];
  cues: string[];
}

export function replaceRecallKeys(store: Store, lessons: (RecallKeys & { id: string })[]): void {
  store.db.exec('DELETE FROM recall_keys');
  for (const { id, ...keys } of lessons) {
    const terms = [...termsOf(keys.wordings.join('\n')), ...keys.cues].join(' ');
    store.sql('INSERT INTO recall_keys VALUES (?, ?, ?)').run(terms, id, JSON.stringify(keys));
  }
}
