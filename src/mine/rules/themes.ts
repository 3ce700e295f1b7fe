// Turns themes into candidates with no model, and keeps the candidates of themes up to date.

import type { Evidence } from '../../../state/generated/candidate.js';
import type { Draft } from '../../../state/generated/draft.js';
import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import type { Candidate, Mined } from '../../core/candidate.js';
import { isMined } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import type { Theme } from '../../core/theme.js';
import { coversOf } from '../../find/themes/covers.js';
import { kindOf } from '../../find/themes/describe.js';
import { topThemes } from '../../find/themes/load.js';
import { tasksAfter, usualSteps } from '../../find/themes/steps.js';
import { citeTheme, withTheme } from '../../find/themes/tie.js';
import { knownProjects } from '../../read/project/known.js';
import { getCandidate, saveCandidates } from '../../store/candidates.js';
import { setMeta } from '../../store/meta.js';
import type { Store } from '../../store/store.js';
import { capitalize } from '../../text/cut.js';
import { termOf, wordsOf } from '../../text/terms.js';
import { toCandidate } from '../score/admit.js';
import { scopeOf } from '../score/scope.js';
import { scoreInStore } from '../score/score.js';
import { CONFIDENCE } from './wording.js';

const MIN_SESSIONS = 4;
/** Below this quality, a theme is mostly a product's name or a paste. */
const MIN_QUALITY = 0.18;
const THEMES = 40;
const NAME_WORDS = 5;

const PLACEHOLDER = /<[a-z][\w-]*>/g;

/** `isForModel` says of a theme whether a model will write its lesson. Returns how many candidates are new. */
export function mineThemes(store: Store, now: number, isForModel: (theme: Theme) => boolean): number {
  return store.write(() => {
    let created = 0;
    for (const theme of topThemes(store, THEMES)) {
      const [cover, ...others] = coversOf(store, theme);
      const isDue = theme.sessions >= MIN_SESSIONS && theme.quality >= MIN_QUALITY && !isForModel(theme);
      if (!cover && !isDue) continue;
      const candidate = cover ? updated(store, cover, theme, isDue, now) : candidateOfTheme(store, theme, now);
      if (candidate !== cover) saveCandidates(store, [candidate]);
      // One thing gives one candidate, even if it is a command sequence or a standing instruction too.
      const spare = others.filter(
        (each) => isOpen(each) && each.source.backend === 'rules' && (each.themes ?? []).length <= 1,
      );
      saveCandidates(
        store,
        spare.map((each) => ({ ...each, status: 'scratch', merged_into: candidate.id })),
      );
      created += Number(!cover) - spare.filter(({ surfaced }) => !surfaced).length;
    }
    setMeta(store, 'themes_changed', false);
    return created;
  });
}

export function candidateOfTheme(store: Store, theme: Theme, now: number): Mined {
  const evidence: Evidence[] = theme.sample.map(citeTheme);
  const drafted = toCandidate(
    draftOf(store, theme),
    { evidence, missing: 0 },
    { backend: 'rules', moments: theme.sample, now },
  );
  const tied = withTheme({ ...drafted, id: unusedId(store, digest('theme', theme.id)), evidence: [] }, theme);
  return scoreInStore(store, { ...tied, scope: scopeOf(knownProjects(store.paths), tied) });
}

/** Only the rules' own unedited scratch candidate may be written over. A captured, edited or decided one keeps its id. */
function unusedId(store: Store, hash: string): string {
  const id = hash.slice(0, 12);
  const holder = getCandidate(store, id);
  const isFree = !holder || (holder.status === 'scratch' && !holder.edited && holder.source.backend === 'rules');
  return isFree ? id : unusedId(store, digest(id));
}

/** The same object if nothing has changed. */
function updated(store: Store, cover: Candidate, theme: Theme, isDue: boolean, now: number): Candidate {
  if (!isMined(cover) || (cover.status !== 'scratch' && cover.status !== 'pending')) return cover;
  const { id, created, status, surfaced, source, category, themes } = cover;
  // A bare sequence of commands gains the request that it answers.
  if (isDue && isOpen(cover) && source.backend === 'rules' && category === 'automation')
    return { ...candidateOfTheme(store, theme, now), id, created, status, surfaced };
  // A lesson that goes on to the judge could not go there with another vendor's words in it.
  const origins = new Set(cover.evidence.map(({ origin }) => origin));
  const sample = theme.sample.filter(({ origin }) => (isDue && source.backend === 'rules') || origins.has(origin));
  const tied = withTheme(cover, { ...theme, sample });
  const hasNews = tied.evidence.length > cover.evidence.length || !themes?.includes(theme.id);
  return hasNews ? scoreInStore(store, { ...tied, updated: new Date(now).toISOString() }) : cover;
}

function isOpen({ status, edited }: Candidate): boolean {
  return !edited && (status === 'scratch' || status === 'pending');
}

function draftOf(store: Store, { label, sample, quality }: Theme): Draft {
  const isRequest = kindOf(sample) === 'request';
  const steps = isRequest ? usualSteps(tasksAfter(store, sample)) : [];
  const placeholders = [...new Set(steps.join(' ').match(PLACEHOLDER))].map((name) => `\`${name}\``);
  const title = capitalize(label);
  const body = [
    steps.length === 0 && (/[?？…]$/.test(title) ? title : `${title}.`),
    steps.length > 0 && `The usual steps are these. Stop if one fails.\n\n\`\`\`sh\n${steps.join('\n')}\n\`\`\``,
    placeholders.length > 0 && `Fill in ${placeholders.join(', ')} each time.`,
  ];
  return {
    name: wordsOf(label).filter(termOf).slice(0, NAME_WORDS).join(' '),
    title,
    description: isRequest ? `Use it when the user asks: "${label}".` : `The user keeps having to say: "${label}".`,
    category: isRequest ? 'workflow' : 'preference',
    scope: sample.some(({ project }) => project.path && !project.path.startsWith(UNKNOWN_FOLDER))
      ? 'project'
      : 'global',
    form: isRequest ? 'command' : 'rule',
    body: body.filter(Boolean).join('\n\n'),
    trace_outcome: 'success',
    outcome_reason: 'The user said it in many sessions.',
    llm_confidence: CONFIDENCE.sure,
    llm_utility: Math.min(0.9, 0.6 + quality / 2 + (steps.length > 0 ? 0.1 : 0)),
  };
}
