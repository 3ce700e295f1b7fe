// Gives candidates the checks that their user's history bears out, and takes away those that it does not.

import { brokenAmong, suggestChecks } from '../agents/checks/suggest.js';
import { isNewerThan } from '../agents/instructions/had.js';
import { Instructions } from '../agents/instructions/written.js';
import { isMined, type Mined } from '../core/candidate.js';
import { type Check, checksOf, STOP } from '../core/check.js';
import type { Theme } from '../core/theme.js';
import type { Workspace } from '../core/workspace.js';
import { MIN_SESSIONS } from '../find/themes/by-words.js';
import { knownProjects } from '../read/project/known.js';
import { getCandidate, listCandidates, saveCandidates } from '../store/candidates.js';
import type { Store } from '../store/store.js';
import { candidateOfTheme } from './rules/themes.js';
import { lessonName } from './score/name.js';
import { coversOf } from './themes.js';

const THEMES = 20;

/** For the undecided candidates that were written or have grown since this time. */
export function settleChecks(store: Store, workspace: Workspace, themes: Theme[], since: number): void {
  const fresh = [...listCandidates(store, 'pending'), ...listCandidates(store, 'scratch')]
    .filter(isMined)
    .filter((each) => !each.merged_into && Date.parse(each.updated ?? each.created) >= since);
  const instructions = new Instructions(store, workspace);
  offerForWrittenThemes(store, workspace, themes, instructions);
  for (const candidate of fresh) {
    const checked = withChecks(store, workspace, candidate, instructions);
    const [before, after] = [candidate, checked].map((each) => JSON.stringify(each));
    // The back-test runs outside the lock, so the user may have decided meanwhile.
    if (before !== after)
      store.write(
        () => JSON.stringify(getCandidate(store, candidate.id)) === before && saveCandidates(store, [checked]),
      );
  }
}

/** A rule that is written down and still repeated gets its check even where no miner wrote a lesson for it. */
function offerForWrittenThemes(store: Store, workspace: Workspace, themes: Theme[], instructions: Instructions): void {
  const isBare = (theme: Theme): boolean => coversOf(store, theme).length === 0;
  const frequent = themes.filter(({ sessions, dismissed }) => sessions >= MIN_SESSIONS && !dismissed);
  for (const theme of frequent.slice(0, THEMES)) {
    const statement = instructions.findForTheme(theme);
    if (!statement || !isBare(theme) || isNewerThan(theme.turns, statement, workspace.agents)) continue;
    const candidate = withChecks(store, workspace, candidateOfTheme(store, theme, workspace.host.now()), instructions);
    if (candidate.check) store.write(() => isBare(theme) && saveCandidates(store, [candidate]));
  }
}

export function withChecks(
  store: Store,
  workspace: Workspace,
  candidate: Mined,
  instructions = new Instructions(store, workspace),
): Mined {
  const { check: _, ...plain } = candidate;
  const { source, evidence, category, title, body, scope, edited } = candidate;
  const isWish = category === 'preference' || category === 'guardrail';
  // A mistake's check comes from its failures, and is settled when its lesson is written.
  if (edited || candidate.mistakes || (!isWish && !candidate.check)) return candidate;
  const own =
    source.project && knownProjects(workspace.paths).idOf({ id: source.project_id ?? '', path: source.project });
  const written = instructions.findForCandidate(candidate);
  const byRules = source.backend === 'rules';
  let trials = brokenAmong(store, workspace, checksOf(candidate), scope === 'project' ? own : '');
  // Trust a model that suggests no check, unless the rule is written down already and is still broken.
  if (trials.length === 0 && (byRules || written)) {
    const line =
      written && `${written.context.replace(/\W+$/, '')}, ${written.isCode ? `\`${written.text}\`` : written.text}`;
    const origins = evidence.flatMap(({ origin }) => origin ?? []);
    trials = suggestChecks(store, workspace, [`${title}\n${body}`, line ?? ''], { project: own, origins });
  }
  const checks = trials.map(({ check }) => check);
  const [first] = checks;
  if (!first) return plain;
  return {
    ...plain,
    ...(byRules && candidate.themes?.length && first.require && reworded(candidate, checks)),
    check: checks.length > 1 ? checks : first,
    // Another project has other commands, and would be blocked for good.
    ...(own && checks.some(({ require }) => require) && { scope: 'project' }),
    // As a rule, it would repeat the user's own line.
    ...(written && { form: 'memory' }),
  };
}

/** "Lint fail" is what the user says, and tells an agent nothing. */
function reworded({ surfaced, name }: Mined, checks: Check[]): Pick<Mined, 'name' | 'title' | 'body'> {
  const commands = [...new Set(checks.flatMap(({ require }) => (require ? `\`${require}\`` : [])))].join(' and ');
  const before = checks[0]?.before === STOP ? 'you finish' : `\`${checks[0]?.before}\``;
  const title = `Run ${commands} before ${before}`.replaceAll('`', '');
  return {
    name: surfaced ? name : lessonName(title.replace(/^Run /, ''), title),
    title,
    body: `After your last edit, run ${commands} before ${before}, and mend what fails.`,
  };
}
