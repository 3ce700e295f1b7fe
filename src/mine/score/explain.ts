// The parts of a score, named for people.

import type { Score } from '../../../state/generated/candidate.js';
import { capitalize } from '../../text/cut.js';

const LABELS = new Map([
  ['model', 'The miner’s estimate'],
  ['clean_run', 'Few tool errors'],
  ['tool_activity', 'Work behind it'],
  ['recurrence', 'Seen again'],
  ['taste', 'Your earlier decisions'],
  ['own_routine', 'Only the agent’s routine'],
  ['ungrounded_commands', 'Unseen commands'],
  ['outcome', 'How the task went'],
]);

export interface ScorePart {
  label: string;
  value: number;
}

/** Confidence and utility, each with the parts that moved it. */
export function explainScore(score: Score): (ScorePart & { parts: ScorePart[] })[] {
  return (['confidence', 'utility'] as const).map((figure) => ({
    label: capitalize(figure),
    value: score[figure],
    parts: Object.entries(score.parts ?? {}).flatMap(([key, value]) => {
      const [owner, name = ''] = key.split('.');
      const label = LABELS.get(name) ?? capitalize(name.replaceAll('_', ' '));
      return owner === figure && value !== 0 ? [{ label, value }] : [];
    }),
  }));
}
