// Why a candidate scored as it did, and what a second model made of it.
import type { CandidateRecord } from '../../../state/generated/candidate.js';
import { explainScore, type Part } from '../../mine/score/explain.js';
import { plural } from '../../text/cut.js';
import { type Child, h, withShare } from './dom.js';
import { chip, section, stack } from './widgets.js';

const VERDICTS = { passed: ['Passed', 'good'], weak: ['Weak', 'warn'], not_judged: ['Not judged', ''] } as const;
const ENDINGS = { success: 'The task went well.', meh: 'The task had a mixed outcome.', failure: 'The task failed.' };

export function renderScore({ score, trace_outcome: outcome, outcome_reason, occurrences }: CandidateRecord): Child {
  if (!score || !outcome) return null;
  const figures = explainScore(score).map(({ label, value, parts }) => {
    const meter = withShare(h('div', 'meter'), Math.max(0, Math.min(1, value)));
    return h('div', '', h('div', 'figure', label, h('b', '', value.toFixed(2))), meter, parts.map(renderPart));
  });
  // A lesson from several sessions has no one task whose ending could be named.
  const ending = h('p', 'muted outcome', occurrences <= 1 && `${ENDINGS[outcome]} `, outcome_reason);
  const summary = h('summary', '', h('b', '', `Score ${score.composite.toFixed(2)}`));
  return h('details', 'breakdown', summary, stack(h('div', 'pair', figures), ending));
}

export function renderOpinions({ judge, replay }: CandidateRecord): Child {
  if (!judge && !replay) return null;
  const rewritten = judge?.rewrites ? ` Rewritten ${plural(judge.rewrites, 'time')}.` : '';
  const replayed =
    replay &&
    (replay.cases === 0
      ? 'There was no similar past task to try it on.'
      : `Might help in ${replay.wins} of ${plural(replay.cases, 'past task')}, and harm in ${replay.losses || 'none'}.`);
  const opinions = [
    judge && [chip(VERDICTS[judge.verdict][0], VERDICTS[judge.verdict][1]), h('p', '', judge.reason + rewritten)],
    replay && [chip('Replay', replay.losses > replay.wins ? 'warn' : ''), h('p', '', replayed)],
  ];
  return section('Second opinion', 'A model’s estimate, not a measurement', h('div', 'opinions', opinions));
}

function renderPart({ label, value }: Part): HTMLElement {
  const amount = `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(2)}`;
  return h('div', 'figure muted', h('span', '', label), h('span', value < 0 ? 'minus' : '', amount));
}
