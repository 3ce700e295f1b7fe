// The one place that knows what earlier releases stored. The index's tables are upgraded by state/migrations.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Lesson, validateLesson } from '../../../state/generated/lesson.js';
import { groupBy } from '../../core/group.js';
import { asObject, asString, isObject, parseJson } from '../../core/json.js';
import { guardRule, paragraphs, renderInFull } from '../../text/render.js';
import { isProse, shapeOf } from '../../text/shape.js';
import { hashOf } from '../changes.js';
import { decisionJournal } from '../decisions.js';
import { usageJournal } from '../ledger.js';
import { lessonJournal } from '../lessons.js';
import { getMeta, setMeta } from '../meta.js';
import type { Store } from '../store.js';
import { readLines, rewriteLines } from './lines.js';
import { setThemesAside } from './themes.js';

/** Oldest first. Each runs again after a crash or the loss of the index, so it must leave converted data alone. */
const CONVERSIONS: ((store: Store) => void)[] = [addShapes, mergeEdits, mergeReserved, setThemesAside];

const RULE_FRONT_MATTERS = ['alwaysApply: true', 'trigger: always_on', 'inclusion: always'];

const EDITS_FILE = 'edits.jsonl';

export function needsConverting(store: Store): boolean {
  return getMeta(store, 'conversions') !== CONVERSIONS.length;
}

/** The caller holds the write lock, has indexed the journals, and indexes them again afterwards. */
export function convert(store: Store): void {
  for (const conversion of CONVERSIONS) conversion(store);
  setMeta(store, 'conversions', CONVERSIONS.length);
}

/** Format 1 kept only the hash of each installed copy. Its `shape` is found by writing the text again as format 1 did. */
function addShapes(store: Store): void {
  rewriteLines(store, lessonJournal.name, (lines) =>
    lines.map((line) => {
      const lesson = parseJson(line);
      if (!validateLesson(lesson)) return line;
      const bare = lesson.targets.filter((target) => !target.shape && isProse(target));
      for (const target of bare) {
        const text = textsOf(lesson).find((each) => hashOf(Buffer.from(each)) === target.hash);
        if (text !== undefined) target.shape = shapeOf(text);
      }
      return bare.some(({ shape }) => shape) ? JSON.stringify(lesson) : line;
    }),
  );
}

function textsOf(lesson: Lesson): string[] {
  if (lesson.form !== 'rule') return [renderInFull(lesson), ...(lesson.files ?? []).map(({ content }) => content)];
  const rule = guardRule(paragraphs(lesson, '###'));
  return [rule, ...RULE_FRONT_MATTERS.map((line) => `---\n${line}\n---\n\n${rule}`)];
}

/** Format 2 kept edits and decisions on repeats in edits.jsonl. Each line names the decision that it `follows`. */
function mergeEdits(store: Store): void {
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

/**
 * Formats 1 and 2 gave a call that was on its way no cost, and kept its estimate apart, as `reserved`.
 * Only a call that never ended still counts by that line, so it gets a later one.
 */
function mergeReserved(store: Store): void {
  rewriteLines(store, usageJournal.name, (lines) => {
    const latest = new Map(lines.map((line) => asObject(parseJson(line))).map((call) => [call.id, call]));
    const unended = [...latest.values()].flatMap(({ reserved, ...call }) =>
      call.status === 'sent' && isObject(reserved) ? JSON.stringify({ ...call, ...reserved }) : [],
    );
    return [...lines, ...unended];
  });
}
