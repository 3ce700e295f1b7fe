// Why a candidate scored as it did, and what a second model made of it.
import type { CandidateRecord } from '../../../state/generated/candidate.js';
import { plural } from '../../text/cut.js';
import { type Child, h, withVariables } from './dom.js';
import { capitalize } from './format.js';
import { chip, section } from './widgets.js';

const PART_NAMES = new Map([
  ['model', 'The miner’s estimate'],
  ['clean_run', 'Few tool errors'],
  ['tool_activity', 'Work behind it'],
  ['recurrence', 'Seen again'],
  ['own_routine', 'Only the agent’s routine'],
  ['ungrounded_commands', 'Unseen commands'],
  ['outcome', 'How the task went'],
]);
const VERDICTS = { passed: ['Passed', 'good'], weak: ['Weak', 'warn'], not_judged: ['Not judged', ''] } as const;

export function renderScore({ score, trace_outcome: outcome, outcome_reason: reason }: CandidateRecord): Child {
  const figure = (name: 'confidence' | 'utility'): HTMLElement => {
    const parts = Object.entries(score.parts ?? {})
      .filter(([key, value]) => key.startsWith(`${name}.`) && value !== 0)
      .map(([key, value]) => renderPart(key.slice(name.length + 1), value));
    const meter = withVariables(h('div', 'meter'), { share: Math.max(0, Math.min(1, score[name])) });
    return h(
      'div',
      '',
      h('div', 'figure', h('span', '', capitalize(name)), h('b', '', score[name].toFixed(2))),
      meter,
      parts,
    );
  };
  const ending = { success: 'The task went well.', meh: 'The task had a mixed outcome.', failure: 'The task failed.' };
  return h(
    'details',
    'breakdown',
    h('summary', '', h('b', '', `Score ${score.composite.toFixed(2)}`)),
    h('div', 'pair score', figure('confidence'), figure('utility')),
    h('p', 'muted outcome', `${ending[outcome]} ${reason}`),
  );
}

export function renderOpinions({ judge, replay }: CandidateRecord): Child {
  if (!judge && !replay) return null;
  const rewritten = judge?.rewrites ? ` Rewritten ${plural(judge.rewrites, 'time')}.` : '';
  const replayed =
    replay &&
    (replay.cases === 0
      ? 'There was no similar past task to try it on.'
      : `Might help in ${replay.wins} of ${plural(replay.cases, 'past task')}, and harm in ${replay.losses || 'none'}.`);
  return section(
    'Second opinion',
    'A model’s estimate, not a measurement',
    h(
      'div',
      'opinions',
      judge && [chip(VERDICTS[judge.verdict][0], VERDICTS[judge.verdict][1]), h('p', '', judge.reason + rewritten)],
      replay && [chip('Replay', replay.losses > replay.wins ? 'warn' : ''), h('p', '', replayed)],
    ),
  );
}

function renderPart(name: string, value: number): HTMLElement {
  const label = PART_NAMES.get(name) ?? capitalize(name.replaceAll('_', ' '));
  const amount = `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(2)}`;
  return h('div', 'figure part', h('span', '', label), h('span', value < 0 ? 'minus' : '', amount));
}
