// Ties a candidate to a theme: what the user typed becomes its evidence and its key for recall.

import type { Evidence } from '../../../state/generated/candidate.js';
import type { Mined } from '../../core/candidate.js';
import { whenceOf } from '../../core/material.js';
import { renderLines } from '../../core/render.js';
import type { Theme, ThemeTurn } from '../../core/theme.js';
import { thinned } from '../../mine/score/merge.js';
import { variedExamples } from './describe.js';

const SAID = 6;
/** More would hardly raise its score, and each change writes the whole candidate again. */
const MAX_QUOTES = 60;

/** It gains one quote from each session that it does not cite yet. */
export function withTheme(candidate: Mined, { id, sample }: Pick<Theme, 'id' | 'sample'>): Mined {
  const { evidence: known, themes = [], said = [] } = candidate;
  const added = sample
    .filter(({ agent, session }) => !known.some((entry) => entry.agent === agent && entry.session_id === session))
    .slice(0, Math.max(0, MAX_QUOTES - known.length));
  const evidence = thinned([...known, ...added.map(citeTheme)]);
  const cited = sample.filter((turn) => evidence.some(({ moment }) => moment === turn.id));
  return {
    ...candidate,
    evidence,
    themes: [...new Set([...themes, id])],
    said: said.length > 0 ? said : variedExamples(cited, SAID).map(({ quote }) => quote),
  };
}

export function citeTheme(turn: ThemeTurn): Evidence {
  const { quote, agent, offset, id, lines } = turn;
  return { quote, agent, ...whenceOf(turn), offset, moment: id, voice: 'user', context: renderLines(lines) };
}
