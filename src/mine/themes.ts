// The themes as this user's settings show them, and the candidates that are about them.

import type { Evidence } from '../../state/generated/candidate.js';
import type { Candidate, Mined } from '../core/candidate.js';
import { lackOfGrounds } from '../core/eligibility.js';
import { firstOfEach, groupBy, uniqueBy } from '../core/group.js';
import { quoteAt } from '../core/material.js';
import { renderLines } from '../core/moment.js';
import { sessionKey } from '../core/session-key.js';
import type { Theme, ThemeTurn } from '../core/theme.js';
import type { Workspace } from '../core/workspace.js';
import { holderOf, quotedTurns } from '../find/themes/lessons.js';
import { loadThemes, type Themes } from '../find/themes/load.js';
import { wordingsOf } from '../find/themes/wordings.js';
import { exclusionsOf } from '../read/project/known.js';
import { candidatesCiting, candidatesOfThemes, getCandidate } from '../store/candidates.js';
import { getLesson } from '../store/lessons.js';
import { sequenceCandidatesAfter } from '../store/sequences.js';
import type { Store } from '../store/store.js';
import { stampOfThemes } from '../store/turns.js';
import { isRouted, planRoutes, type Route } from './backends/routes.js';
import { survivorOf } from './score/duplicates.js';
import { thinned } from './score/merge.js';

const SAID = { wordings: 6, chars: 200 };
/** More would hardly raise its score, and each change writes the whole candidate again. */
const MAX_QUOTES = 60;

const loaded = new WeakMap<Store, { key: string; themes: Themes }>();

/** Several steps of one command ask, so the answer is kept while the store is open and nothing has changed. */
export function themesOf(
  store: Store,
  workspace: Workspace,
  { routes = routesInUse(workspace), sortedOnly = false }: { routes?: Route[]; sortedOnly?: boolean } = {},
): Themes {
  const key = JSON.stringify([routes, stampOfThemes(store), workspace.config]);
  const known = loaded.get(store);
  // All of them will do for a caller that needs only the sorted ones.
  if (known?.key === key || (sortedOnly && known?.key === `${key} sorted`)) return known.themes;
  loaded.delete(store);
  const exclusions = exclusionsOf(workspace);
  const themes = loadThemes(store, {
    isRouted: ({ origin }) => isRouted(routes, origin),
    isHidden: (turn) => exclusions.isActive && exclusions.coversAny({ ...turn, visited: [] }),
    sortedOnly,
  });
  loaded.set(store, { key: sortedOnly ? `${key} sorted` : key, themes });
  return themes;
}

export function routesInUse(workspace: Workspace): Route[] {
  return workspace.config.max_calls_per_run > 0 ? planRoutes(workspace) : [];
}

/** The candidates that are about a theme: the decided ones first, and those that the rules wrote last. */
export function coversOf(store: Store, { ids, turns, lessons, label }: Theme): Candidate[] {
  const [own, bySession] = [new Set(turns.map(({ id }) => id)), groupBy(turns, sessionKey)];
  const isAbout = (candidate: Candidate): boolean => {
    const holders = (quoted: string[]): [string, number][] => [[label, quoted.filter((id) => own.has(id)).length]];
    return holderOf(candidate, new Map(quotedTurns(candidate, bySession)), holders, String).length > 0;
  };
  // A lesson that was written for one theme does not stand in the way of the next.
  const citing = candidatesCiting(store, [...own]).filter(
    (each) => each.kind === 'mined' && each.status !== 'installed' && !each.themes && !lackOfGrounds(each),
  );
  const all = [
    ...lessons.flatMap(({ id }) => getCandidate(store, id) ?? []),
    ...candidatesOfThemes(store, ids).filter(({ id }) => getLesson(store, id)?.status !== 'active'),
    ...citing.filter(isAbout),
    ...sequenceCandidatesAfter(store, [...own]),
  ].map((each) => survivorOf(store, each));
  return uniqueBy(all, ({ id }) => id).sort((a, b) => standingOf(b) - standingOf(a));
}

/** Ties a candidate to a theme. It gains one quote from each session that it does not cite yet, the latest first. */
export function withTheme(candidate: Mined, { id, ids, turns, sessions }: Theme): Mined {
  const { evidence: known, themes = [], said = [] } = candidate;
  const cited = new Set(known.map(({ agent, session_id: session }) => sessionKey({ agent, session })));
  const added = firstOfEach(turns.toReversed(), sessionKey).filter((turn) => !cited.has(sessionKey(turn)));
  const evidence = thinned([...known, ...added.slice(0, Math.max(0, MAX_QUOTES - known.length)).map(citeTurn)]);
  const quotes = new Set(evidence.map(({ quote }) => quote));
  const wordings = wordingsOf(turns.filter(({ quote }) => quotes.has(quote) && quote.length <= SAID.chars));
  return {
    ...candidate,
    evidence,
    signals: { ...candidate.signals, sessions },
    themes: themes.some((each) => ids.includes(each)) ? themes : [...themes, id],
    said: said.length > 0 ? said : wordings.slice(0, SAID.wordings).map(({ text }) => text),
  };
}

export function citeTurn(turn: ThemeTurn): Evidence {
  return { ...quoteAt(turn, turn.quote), moment: turn.id, voice: 'user', context: renderLines(turn.lines) };
}

/** A rejected one gives way only to one that the user has queued since, by keeping its theme. */
function standingOf({ status, source, decision }: Candidate): number {
  if (status === 'installed' || (status === 'pending' && decision)) return status === 'installed' ? 4 : 3;
  return status === 'rejected' ? 2 : Number(source.backend !== 'rules');
}
