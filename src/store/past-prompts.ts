// Turns that only a prompt history holds. They are moments with no task, in a state that no miner looks at.

import type { Moment } from '../core/moment.js';
import { HISTORY_ORIGIN } from '../core/theme.js';
import { saveMoment } from './findings.js';
import type { Store } from './store.js';

/** The prefix of the session id that is made up for a prompt that names no session. */
export const NO_SESSION = 'day-';
/** A prompt reaches the history when it is typed, and the transcript when the agent takes it up. */
const SAME_TURN_SECONDS = 600;

export function savePastPrompt(store: Store, moment: Moment, now: number): void {
  saveMoment(store, moment, now);
  store.sql("UPDATE moments SET state = 'counted' WHERE id = ?").run(moment.id);
}

export function hasTranscript(store: Store, agent: string, session: string): boolean {
  return store.sql('SELECT 1 FROM workplaces WHERE agent = ? AND session = ?').get(agent, session) !== undefined;
}

/** Drops the history's copy of a turn that a transcript holds too, so that it counts once. */
export function dropTranscribedPrompts(store: Store): void {
  store.db.exec(`DELETE FROM moments AS p WHERE state = 'counted' AND
    EXISTS (SELECT 1 FROM workplaces w WHERE w.agent = p.agent AND w.session = p.session)`);
  const words = "(SELECT value ->> 1 FROM json_each(lines) WHERE value ->> 0 = 'user')";
  const unplaced = `state = 'counted' AND session GLOB '${NO_SESSION}*'`;
  if (!store.sql(`SELECT 1 FROM moments WHERE ${unplaced}`).get()) return;
  store.db.exec(`WITH p AS MATERIALIZED (SELECT id, agent, unixepoch(time) AS at, ${words} AS words FROM moments WHERE ${unplaced}),
      t AS MATERIALIZED (SELECT agent, unixepoch(time) AS at, ${words} AS words FROM moments
        WHERE kind = 'said' AND origin != '${HISTORY_ORIGIN}' AND unixepoch(time) <= (SELECT max(at) FROM p) + ${SAME_TURN_SECONDS})
    DELETE FROM moments WHERE id IN (SELECT id FROM p JOIN t USING (agent, words) WHERE abs(p.at - t.at) <= ${SAME_TURN_SECONDS})`);
}
