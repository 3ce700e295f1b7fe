// The grounds for a candidate: the words or the repository that it came from, its score, and a second opinion.
import type { CandidateRecord, Evidence } from '../../../state/generated/candidate.js';
import type { CommunitySkill } from '../../../state/generated/community.js';
import { explainScore, type ScorePart } from '../../mine/score/explain.js';
import { plural } from '../../text/cut.js';
import type { Overview } from '../reading.js';
import { renderBar } from './chart.js';
import { type Child, h } from './dom.js';
import { agentTitle, formatAgo, joinFacts, projectName } from './format.js';
import { chip, code, definitions, firstFew, muted, notice, renderPath, section, stack } from './widgets.js';

const QUOTES_SHOWN = 3;
const TURNS_SHOWN = 6;
const VOICES = { user: 'You', script: 'A script', agent: 'The agent or a tool' };
const ROLES: Record<string, string> = { USER: 'you', ASKED: 'you asked' };
const VERDICTS = { passed: ['Passed', 'good'], weak: ['Weak', 'warn'], not_judged: ['Not judged', ''] } as const;
const ENDINGS = { success: 'The task went well.', meh: 'The task had a mixed outcome.', failure: 'The task failed.' };

type Turn = Pick<Evidence, 'quote' | 'time'> & Partial<Evidence>;

export function renderEvidence({ evidence, occurrences }: CandidateRecord, overview: Overview): Child {
  if (evidence.length === 0) return section('Evidence', '', h('p', 'muted', 'No quote from a transcript supports it.'));
  const quotes = evidence.map((entry) => renderQuote(entry, overview));
  return section('Evidence', `From ${plural(occurrences, 'session')}`, stack(firstFew(quotes, QUOTES_SHOWN, stack)));
}

/** The first turn's context starts open, so that people see what is there. */
export function renderTurns<T extends Turn>(turns: T[], overview: Overview, actionFor?: (turn: T) => Child): Child {
  const quotes = turns.map((turn) => renderQuote(turn, overview, actionFor?.(turn)));
  quotes[0]?.querySelector('details')?.setAttribute('open', '');
  return stack(firstFew(quotes, TURNS_SHOWN, stack));
}

function renderQuote(turn: Turn, overview: Overview, action?: Child): HTMLElement {
  const { quote, voice, agent, project = '', time, context, file } = turn;
  const speaker = joinFacts(voice && VOICES[voice], agent && agentTitle(overview, agent));
  const facts = joinFacts(speaker, projectName(project, overview), formatAgo(time));
  const lines = context?.split('\n').map((line) => renderLine(line, quote)) ?? [];
  const around = [context && definitions('moment', lines), file && muted(renderPath(file, overview.home))];
  const summary = h('summary', { class: 'muted', title: 'Show what came before and after' }, facts);
  const details = context || file ? h('details', '', summary, around) : h('p', 'muted', facts);
  const caption = h('figcaption', '', details, action);
  return h('figure', voice === 'agent' ? 'quote machine' : 'quote', h('blockquote', '', quote), caption);
}

function renderLine(line: string, quote: string): [Child, Child] {
  const [, role = '', text = line] = /^([A-Z]+): (.*)$/s.exec(line) ?? [];
  const start = text.indexOf(quote);
  const marked = start < 0 ? text : [text.slice(0, start), h('mark', '', quote), text.slice(start + quote.length)];
  return [ROLES[role] ?? role.toLowerCase(), marked];
}

/** The address is text and no link, like all that comes from outside. */
export function renderSource({ url, commit, path, shared }: CommunitySkill, isUndecided: boolean): Child {
  const place = { Repository: url, Folder: path || '/', ...(commit && { Commit: commit }) };
  const rows = Object.entries(place).map(([name, value]): [Child, Child] => [name, code(value)]);
  const caution = isUndecided && notice('warn', 'Someone else wrote this. Read every file before you install it.');
  const update = isUndecided && !!shared?.updates && notice('warn', 'It replaces the version that you have installed.');
  const when = commit ? 'As it was at this commit' : 'As it was when you imported it';
  return section('Source', when, caution, update, definitions('moment', rows));
}

export function renderScore({ score, trace_outcome: outcome, outcome_reason, occurrences }: CandidateRecord): Child {
  if (!score || !outcome) return null;
  const figures = explainScore(score).map(({ label, value, parts }) => {
    const meter = h('div', 'meter', renderBar('accent', Math.max(0, Math.min(1, value))));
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

function renderPart({ label, value }: ScorePart): HTMLElement {
  const amount = `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(2)}`;
  return h('div', 'figure muted', h('span', '', label), h('span', value < 0 ? 'minus' : '', amount));
}
