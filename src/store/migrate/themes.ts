// Format 2 knew a theme by digests of its word pairs, and no turns. Those are found again once the turns are read.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ThemeFact } from '../../../state/generated/theme.js';
import { digest } from '../../core/digest.js';
import { groupBy } from '../../core/group.js';
import { asList, asObject, asString, parseJson } from '../../core/json.js';
import { sentencesOf } from '../../text/clauses.js';
import { candidatesOfThemes } from '../candidates.js';
import { standingDecisions } from '../decisions.js';
import type { Store } from '../store.js';
import { saveThemeFacts, themeJournal } from '../themes.js';
import { listTurns } from '../turns.js';
import { readLines, rewriteLines } from './lines.js';

const WAITING_FILE = 'themes.format-2';
const DISMISSES: Record<string, boolean> = { dismiss_repeat: true, restore_repeat: false, keep_repeat: false };
/** As in format 2: how far apart the words of a pair could stand, and the length of its digest. */
const [PAIR_SPAN, KEY_CHARS] = [3, 10];

export function setThemesAside(store: Store): void {
  const isOld = (line: string): boolean => asObject(parseJson(line)).v === 1;
  const old = readLines(store, themeJournal.name).filter(isOld);
  rewriteLines(store, WAITING_FILE, (waiting) => [...waiting, ...old]);
  rewriteLines(store, themeJournal.name, (lines) => lines.filter((line) => !isOld(line)));
}

/** The caller holds the write lock, and has read the transcripts. */
export function convertThemes(store: Store): void {
  const path = join(store.paths.state, WAITING_FILE);
  if (!existsSync(path)) return;
  const lines = readLines(store, WAITING_FILE).map((line) => asObject(parseJson(line)));
  const records = [...new Map(lines.map((record) => [asString(record.id), record]))].filter(([id]) => id);
  const keys = new Set(records.flatMap(([, record]) => asList(record.keys)));
  const found = listTurns(store).flatMap(({ id, words }) =>
    keysOf(words).flatMap((key) => (keys.has(key) ? { id, key } : [])),
  );
  const byKey = groupBy(found, ({ key }): unknown => key);

  const facts = records.map(([id, record]): Omit<ThemeFact, 'v'> => {
    const quoted = candidatesOfThemes(store, [id]).flatMap(({ evidence }) =>
      evidence.flatMap(({ moment }) => moment ?? []),
    );
    const worded = asList(record.keys).flatMap((key) => byKey.get(key)?.map((turn) => turn.id) ?? []);
    const isNoise = record.verdict === 'dismissed' && record.by === 'model';
    const joined = asString(record.joined);
    return {
      id,
      turns: [...new Set([...quoted, ...worded])],
      ...(joined && { joined }),
      ...(isNoise && { dismissed: true }),
    };
  });
  const decided = standingDecisions(store)
    .reverse()
    .flatMap(({ id, action, decision }) =>
      action in DISMISSES ? { id, decision, dismissed: DISMISSES[action] === true } : [],
    );
  saveThemeFacts(store, [...facts, ...decided]);
  rmSync(path);
}

function keysOf(words: string): string[] {
  const keys = sentencesOf(words).flatMap(({ terms }) =>
    terms.flatMap((term, at) =>
      terms.length === 1
        ? `${term}\t`
        : terms.slice(at + 1, at + 1 + PAIR_SPAN).map((other) => [term, other].sort().join('\t')),
    ),
  );
  return keys.map((key) => digest(key).slice(0, KEY_CHARS));
}
