// Turns themes into candidates with no model, and keeps the candidates of themes up to date.

import type { Draft } from '../../../state/generated/draft.js';
import { type Candidate, isMined, isUndecided, type Mined } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { whenceOf } from '../../core/material.js';
import type { Theme } from '../../core/theme.js';
import { anchorOf } from '../../find/themes/record.js';
import { countSteps, tasksAfter, usualSteps } from '../../find/themes/steps.js';
import { statesRule } from '../../find/themes/wordings.js';
import { saveCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { saveThemeFacts } from '../../store/themes.js';
import { readSentence } from '../../text/clauses.js';
import { capitalize } from '../../text/cut.js';
import { conceptsOf, termOf, termsOf, wordsOf } from '../../text/terms.js';
import { namesRepository } from '../score/scope.js';
import { scoreInStore } from '../score/score.js';
import { citeTurn, coversOf, withTheme } from '../themes.js';
import { askToFillIn, CONFIDENCE, candidateByRules, isByRules, PLACEHOLDER, withScope } from './candidate.js';

const MIN_SESSIONS = 4;
const THEMES = 40;
const NAME_WORDS = 6;
/** It needs its conversation to make sense. */
const DANGLING = /\b(?:it|this|that|these|those|them|here)\b|[?？]/i;

/** Brings each theme's candidate up to date with its turns. */
export function updateCandidates(store: Store, themes: Theme[], now: number): void {
  const done = new Set<string>();
  for (const theme of themes.filter(({ sessions, dismissed }) => sessions > 1 && !dismissed)) {
    const [cover] = coversOf(store, theme);
    if (!isMined(cover) || !isUndecided(cover)) continue;
    // One that was merged from two themes counts the larger.
    if (done.has(cover.id)) continue;
    done.add(cover.id);
    // A lesson that goes on to the judge could not go there with another vendor's words in it.
    const origins = new Set(cover.evidence.map(({ origin }) => origin));
    const tied = withTheme(cover, { ...theme, turns: theme.turns.filter(({ origin }) => origins.has(origin)) });
    if (cover.occurrences === theme.sessions && cover.themes?.length === tied.themes?.length) continue;
    saveThemeFacts(store, anchorOf(theme));
    saveCandidates(store, [scoreInStore(store, { ...tied, updated: new Date(now).toISOString() })]);
  }
}

/** Writes up the themes that can be installed as they stand. Returns how many candidates are new. */
export function mineThemes(store: Store, themes: Theme[], now: number): number {
  return store.write(() => {
    let created = 0;
    const frequent = themes.filter(({ sessions, dismissed }) => sessions >= MIN_SESSIONS && !dismissed);
    for (const theme of frequent.slice(0, THEMES)) {
      const [cover, ...others] = coversOf(store, theme);
      // A bare sequence of commands gains the request that it answers.
      const isSequence = cover && isByRules(cover) && cover.category === 'automation';
      if ((cover && !isSequence) || !isWorthInstalling(store, theme)) continue;
      const fresh = candidateOfTheme(store, theme, now);
      const { id, created: since, status, surfaced } = cover ?? fresh;
      // One thing gives one candidate, though it may be several sequences.
      const spare = others
        .filter(isByRules)
        .map((each): Candidate => ({ ...each, status: 'scratch', merged_into: id }));
      saveThemeFacts(store, anchorOf(theme));
      saveCandidates(store, [{ ...fresh, id, created: since, status, surfaced }, ...spare]);
      created += Number(!cover) - spare.filter((each) => !each.surfaced).length;
    }
    return created;
  });
}

export function candidateOfTheme(store: Store, theme: Theme, now: number): Mined {
  const drafted = candidateByRules(store, digest('theme', theme.id), draftOf(store, theme), now);
  const tied = withTheme({ ...drafted, evidence: theme.turns.slice(-1).map(citeTurn) }, theme);
  // A label that a model wrote has sources of its own.
  if (theme.labelFrom.length > 0) tied.also_from = theme.labelFrom.map(whenceOf);
  return scoreInStore(store, withScope(store, tied, namesRepository(tied)));
}

/** A wish must read as a rule. A job's steps must do all that its name says, though they may have another verb for it. */
function isWorthInstalling(store: Store, theme: Theme): boolean {
  const { label, kind, isContested, turns } = theme;
  const { terms, values, clauses } = readSentence(label);
  if (isContested || !clauses[0]?.isOrder) return false;
  if (kind === 'wish') return statesRule(label) && !DANGLING.test(label) && terms.length + values.length > 0;
  const tasks = tasksAfter(store, turns);
  const done = new Set(termsOf(usualSteps(tasks).join(' ').replace(PLACEHOLDER, ' ')));
  const ran = new Set(countSteps(tasks, 1, Infinity).flatMap(({ name }) => termsOf(name)));
  const named = conceptsOf(label).filter((term) => term !== terms[0] || ran.has(term));
  return named.length > 0 && named.every((term) => done.has(term));
}

function draftOf(store: Store, { label, kind, turns }: Theme): Draft {
  const isRequest = kind === 'request';
  const steps = isRequest ? usualSteps(tasksAfter(store, turns)) : [];
  const title = capitalize(label);
  const body = [
    steps.length === 0 && (/[?？…]$/.test(title) ? title : `${title}.`),
    steps.length > 0 && `The usual steps are these. Stop if one fails.\n\n\`\`\`sh\n${steps.join('\n')}\n\`\`\``,
    askToFillIn(steps),
  ];
  return {
    name: (isRequest ? wordsOf(label).filter(termOf) : label.replace(/['’]/g, '').split(' '))
      .slice(0, NAME_WORDS)
      .join(' '),
    title,
    description: isRequest ? `Use it when the user asks: "${label}".` : `The user keeps having to say: "${label}".`,
    category: isRequest ? 'workflow' : 'preference',
    form: isRequest ? 'command' : 'rule',
    body: body.filter(Boolean).join('\n\n'),
    trace_outcome: 'success',
    outcome_reason: 'The user said it in many sessions.',
    llm_confidence: CONFIDENCE.sure,
    llm_utility: 0.8,
  };
}
