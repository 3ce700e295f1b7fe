// Makes rows of the model's answers, the groups by words and the user's corrections, and gives each row its id.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { ThemeFact } from '../../../state/generated/theme.js';
import type { Turn } from '../../core/theme.js';

/** A theme while it is put together. */
export interface Row {
  /** The first is the one that the user sees. */
  ids: string[];
  /** Each turn, with the part of it that says the theme. */
  members: Map<Turn, string>;
  /** The user's sentence, if its words made the row. */
  sentence?: string;
  isContested?: boolean;
  lessons: Lesson[];
}

export class Rows {
  private readonly byId = new Map<string, Row>();

  get all(): Row[] {
    return [...new Set(this.byId.values())];
  }

  find(id: string): Row | undefined {
    return this.byId.get(id);
  }

  /** Makes the row if there is none. */
  at(id: string): Row {
    const row = this.byId.get(id) ?? { ids: [id], members: new Map(), lessons: [] };
    this.byId.set(id, row);
    return row;
  }

  /** `home` keeps its id. */
  merge(home: Row, other: Row): void {
    if (home === other) return;
    for (const [turn, quote] of other.members) if (!home.members.has(turn)) home.members.set(turn, quote);
    for (const id of other.ids) this.byId.set(id, home);
    home.ids.push(...other.ids);
    home.lessons.push(...other.lessons);
    if (other.isContested) home.isContested = true;
    if (other.sentence !== undefined) home.sentence ??= other.sentence;
  }

  /** Returns a function that gives the rows which hold any of some turns, with how many, most first. */
  holders(): (turns: string[]) => [Row, number][] {
    const byTurn = new Map<string, Row[]>();
    for (const row of this.all)
      for (const { id } of row.members.keys()) byTurn.get(id)?.push(row) ?? byTurn.set(id, [row]);
    return (turns) => {
      const counts = new Map<Row, number>();
      for (const row of turns.flatMap((id) => byTurn.get(id) ?? [])) counts.set(row, (counts.get(row) ?? 0) + 1);
      return [...counts].sort((a, b) => b[1] - a[1] || a[0].members.size - b[0].members.size);
    };
  }

  /**
   * A journalled id goes to the row that holds most of its turns, if those are half of the one or of the other. A row
   * that gets several is known by the one that it shares most with, unless the user has decided on it as it is.
   */
  claim(facts: ThemeFact[]): void {
    const holdersOf = this.holders();
    const decided = new Set(facts.flatMap(({ id, decision }) => (decision ? id : [])));
    const shares = new Map<string, number>();
    const claims = facts.flatMap(({ id, turns }) => {
      if (!turns) return [];
      const own = this.find(id);
      const holders = holdersOf(turns);
      const [row, shared = 0] = (own ? holders.find(([each]) => each === own) : holders[0]) ?? [];
      shares.set(id, own && decided.has(id) ? Number.MAX_SAFE_INTEGER : shared);
      return row && !own && 2 * shared >= Math.min(turns.length, row.members.size) ? { id, row } : [];
    });
    for (const { id, row } of claims) this.merge(row, this.at(id));
    for (const { ids } of this.all) ids.sort((a, b) => (shares.get(b) ?? -1) - (shares.get(a) ?? -1));
  }
}
