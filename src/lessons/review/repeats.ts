// The user's word on a repeat or a mistake. Each is a decision like any other: it can be undone, and wins over the model.

import type { Decision } from '../../../state/generated/decision.js';
import type { ThemeFact } from '../../../state/generated/theme.js';
import { type Candidate, isMined } from '../../core/candidate.js';
import { lackOfSupport } from '../../core/eligibility.js';
import { SkillmineError, UsageError } from '../../core/errors.js';
import type { Theme } from '../../core/theme.js';
import type { Workspace } from '../../core/workspace.js';
import { anchorOf, keyLessonsForRecall, sourcesOf } from '../../find/themes/record.js';
import { withChecks } from '../../mine/checks.js';
import { causesIn, coverOfMistake, mistakesOf } from '../../mine/mistakes.js';
import { isByRules } from '../../mine/rules/candidate.js';
import { candidateOfMistake } from '../../mine/rules/mistakes.js';
import { candidateOfTheme } from '../../mine/rules/themes.js';
import { coversOf, themesOf } from '../../mine/themes.js';
import { candidatesOfMistake, candidatesOfThemes } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { saveThemeFacts } from '../../store/themes.js';
import { excerpt } from '../../text/cut.js';
import { createRedactor } from '../../text/redact/redact.js';
import { listMistakes } from '../report/mistakes.js';
import { listRepeats } from '../report/repeats.js';
import { decide } from './decide.js';
import { resolveById } from './resolve.js';

const DISMISSED = 'you dismissed what it came from';
const MAX_LABEL_CHARS = 160;

export const LISTS = {
  repeats: { list: listRepeats, keep: keepTheme, dismiss: dismissTheme, restore: restoreTheme },
  mistakes: { list: listMistakes, keep: keepMistake, dismiss: dismissMistake, restore: restoreMistake },
};

export type ListName = keyof typeof LISTS;

/** Queues a candidate for the theme, however full the queue is. One that is installed or waiting already is returned as it is. */
function keepTheme(store: Store, workspace: Workspace, reference: string): Candidate {
  return store.write(() => {
    const theme = findTheme(store, workspace, reference);
    const cover = coversOf(store, theme).find(({ status }) => status !== 'rejected');
    if (cover && cover.status !== 'scratch') {
      decideOn(store, workspace, 'keep_repeat', [theme], { dismissed: false });
      return cover;
    }
    const candidate =
      isMined(cover) && !lackOfSupport(cover) ? cover : candidateOfTheme(store, theme, workspace.host.now());
    const queued: Candidate = { ...withChecks(store, workspace, candidate), status: 'pending', surfaced: true };
    decideOn(store, workspace, 'keep_repeat', [theme], { dismissed: false }, [queued]);
    return queued;
  });
}

/** It is no longer listed or mined, and the candidate that the rules wrote for it leaves the queue. */
function dismissTheme(store: Store, workspace: Workspace, reference: string): string {
  return store.write(() => {
    const theme = findTheme(store, workspace, reference);
    const held = heldBack(candidatesOfThemes(store, theme.ids));
    return decideOn(store, workspace, 'dismiss_repeat', [theme], { dismissed: true }, held);
  });
}

/** Takes a dismissal back. */
function restoreTheme(store: Store, workspace: Workspace, reference: string): string {
  return store.write(() => {
    const theme = findTheme(store, workspace, reference);
    const candidates = freed(candidatesOfThemes(store, theme.ids));
    return decideOn(store, workspace, 'restore_repeat', [theme], { dismissed: false }, candidates);
  });
}

export function renameTheme(store: Store, workspace: Workspace, reference: string, text: string): string {
  const label = excerpt(createRedactor(workspace.config)(text), MAX_LABEL_CHARS);
  if (!label || text.length > MAX_LABEL_CHARS) throw new UsageError(`A label has 1 to ${MAX_LABEL_CHARS} characters.`);
  return store.write(() => {
    const theme = findTheme(store, workspace, reference);
    const from = sourcesOf(theme.turns.map((turn) => ({ ...turn, visited: [] })));
    return decideOn(store, workspace, 'rename_repeat', [theme], { label, from });
  });
}

/** The second becomes part of the first, which keeps its id and label. */
export function joinThemes(store: Store, workspace: Workspace, first: string, second: string): string {
  return store.write(() => {
    const [home, part] = [findTheme(store, workspace, first), findTheme(store, workspace, second)];
    if (home.id === part.id) throw new SkillmineError('Those two are one repeat already.');
    return decideOn(store, workspace, 'join_repeats', [home, part], { id: part.id, joined: home.id });
  });
}

/** Puts a turn in the theme `to`, or with null in none. It leaves the theme `from`, or without that, all that it is in. */
export function moveTurn(
  store: Store,
  workspace: Workspace,
  reference: string,
  { to, from }: { to: string | null; from?: string | undefined },
): string {
  return store.write(() => {
    const { themes, turns } = themesOf(store, workspace);
    const { id: turn } = resolveById(turns, reference, 'Turn');
    const holders = themes.filter((theme) => theme.turns.some(({ id }) => id === turn));
    const left = from === undefined ? holders : [resolveById(holders, from, 'Repeat')];
    const target = to === null ? [] : [resolveById(themes, to, 'Repeat')];
    const homes = [...new Set([...target, ...holders.filter((theme) => !left.includes(theme))])];
    const involved = [...new Set([...left, ...homes])];
    if (involved.length === 0) throw new SkillmineError('That turn is in no repeat already.');
    return decideOn(store, workspace, 'move_turn', involved, { moved: { turn, themes: homes.map(({ id }) => id) } });
  });
}

export function findTheme(store: Store, workspace: Workspace, reference: string): Theme {
  return resolveById(themesOf(store, workspace).themes, reference, 'Repeat');
}

/** Queues a candidate for it, however full the queue is. One that is installed or waiting already is returned as it is. */
function keepMistake(store: Store, workspace: Workspace, reference: string): Candidate {
  return store.write(() => {
    const mistake = resolveById(mistakesOf(store, workspace), reference, 'Mistake');
    const cover = coverOfMistake(store, mistake);
    if (cover?.status === 'installed' || cover?.status === 'pending') {
      record(store, workspace, 'keep_mistake', mistake.id, []);
      return cover;
    }
    const isSound = isMined(cover) && cover.status === 'scratch' && !lackOfSupport(cover);
    const candidate = isSound ? cover : candidateOfMistake(store, workspace, mistake);
    // As a rule it would contradict the user's own line. As a memory it comes with the error.
    const form = causesIn(store, workspace)(mistake) && { form: 'memory' as const };
    const queued: Candidate = { ...candidate, ...form, status: 'pending', surfaced: true };
    record(store, workspace, 'keep_mistake', mistake.id, [queued]);
    return queued;
  });
}

/** It is no longer listed or mined, and the candidate that the rules wrote for it leaves the queue. */
function dismissMistake(store: Store, workspace: Workspace, reference: string): string {
  return store.write(() => {
    const { id } = resolveById(mistakesOf(store, workspace), reference, 'Mistake');
    return record(store, workspace, 'dismiss_mistake', id, heldBack(candidatesOfMistake(store, id))).id;
  });
}

function restoreMistake(store: Store, workspace: Workspace, reference: string): string {
  return store.write(() => {
    const { id } = resolveById(mistakesOf(store, workspace), reference, 'Mistake');
    return record(store, workspace, 'restore_mistake', id, freed(candidatesOfMistake(store, id))).id;
  });
}

/** Those that the rules wrote, taken out of the queue by a dismissal. */
function heldBack(candidates: Candidate[]): Candidate[] {
  return candidates
    .filter(isMined)
    .filter(isByRules)
    .map((each) => ({ ...each, status: 'scratch', signals: { ...each.signals, doubt: DISMISSED } }));
}

/** Those that a dismissal held back, free to enter the queue again. */
function freed(candidates: Candidate[]): Candidate[] {
  return candidates
    .filter(isMined)
    .filter(({ signals }) => signals.doubt?.startsWith('you dismissed'))
    .map(({ signals: { doubt: _, ...signals }, ...each }) => ({ ...each, signals }));
}

/** The decision is filed under the first of the themes, whose id it returns. */
function decideOn(
  store: Store,
  workspace: Workspace,
  action: string,
  themes: Theme[],
  fact: Partial<Omit<ThemeFact, 'v'>>,
  candidates: Candidate[] = [],
): string {
  const id = themes[0]?.id ?? '';
  // The fact goes in second, since it names its decision. If a crash comes between, the decision has done nothing.
  const { decision } = record(store, workspace, action, id, candidates);
  saveThemeFacts(store, [...themes.flatMap(anchorOf), { id, ...fact, decision }]);
  keyLessonsForRecall(store);
  return id;
}

function record(store: Store, workspace: Workspace, action: string, id: string, candidates: Candidate[]): Decision {
  return decide(store, workspace, { action, subject: { id, name: id }, theme: {}, candidates }).decision;
}
