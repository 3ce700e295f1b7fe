// Why a candidate scored as it did, and what a second model made of it.
import type { CandidateRecord } from '../../../state/generated/candidate.js';
import { explainScore, type Part } from '../../mine/score/explain.js';
import { plural } from '../../text/cut.js';
import { type Child, h, withVariables } from './dom.js';
import { chip, section } from './widgets.js';

const VERDICTS = { passed: ['Passed', 'good'], weak: ['Weak', 'warn'], not_judged: ['Not judged', ''] } as const;

export function renderScore({
  score,
  trace_outcome: outcome,
  outcome_reason: reason,
  occurrences,
}: CandidateRecord): Child {
  if (!score || !outcome) return null;
  const figures = explainScore(score).map(({ label, value, parts }) =>
    h(
      'div',
      '',
      h('div', 'figure', h('span', '', label), h('b', '', value.toFixed(2))),
      withVariables(h('div', 'meter'), { share: Math.max(0, Math.min(1, value)) }),
      parts.map(renderPart),
    ),
  );
  // A lesson from several sessions has no one task whose ending could be named.
  const ending = { success: 'The task went well.', meh: 'The task had a mixed outcome.', failure: 'The task failed.' };
  return h(
    'details',
    'breakdown',
    h('summary', '', h('b', '', `Score ${score.composite.toFixed(2)}`)),
    h('div', 'pair score', figures),
    h('p', 'muted outcome', occurrences > 1 ? reason : `${ending[outcome]} ${reason}`),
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

function renderPart({ label, value }: Part): HTMLElement {
  const amount = `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(2)}`;
  return h('div', 'figure part', h('span', '', label), h('span', value < 0 ? 'minus' : '', amount));
}
