// What the candidates that are written with no model have in common.

import type { Draft } from '../../../state/generated/draft.js';
import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import { type Candidate, isUndecided, type Mined } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { knownProjects } from '../../read/project/known.js';
import { getCandidate } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import type { Command } from '../../text/shell/command.js';
import { toCandidate } from '../score/admit.js';
import { spansProjects, withMainProject } from '../score/scope.js';

/** Under the default thresholds, a `likely` lesson stays in scratch until further sessions show it. */
export const CONFIDENCE = { sure: 0.75, likely: 0.43 };
export const PLACEHOLDER = /<[a-z][\w-]*>/g;

/** As it is typed: "npm run codegen" and not "npm codegen". */
export function jobOf({ name, words }: Pick<Command, 'name' | 'words'>): string {
  const [tool = '', ...subcommands] = name;
  const viaRun = subcommands.length > 0 && words[words.indexOf(subcommands[0] ?? '') - 1] === 'run';
  return [tool, ...(viaRun ? ['run'] : []), ...subcommands].join(' ');
}

/** It has no evidence yet. */
export function candidateByRules(store: Store, hash: string, draft: Draft, now: number): Mined {
  const drafted = toCandidate(draft, { evidence: [], missing: 0 }, { backend: 'rules', moments: [], now });
  return { ...drafted, id: unusedId(store, hash) };
}

/** It is global only if it was seen in several projects and names nothing of one, or if its project is unknown. */
export function withScope(store: Store, candidate: Mined, namesProject: boolean): Mined {
  const projects = knownProjects(store.paths);
  const placed = withMainProject(projects, candidate);
  const isKnown = placed.source.project !== '' && !placed.source.project.startsWith(UNKNOWN_FOLDER);
  const isLocal = isKnown && (namesProject || !spansProjects(projects, placed.evidence));
  return { ...placed, scope: isLocal ? 'project' : 'global' };
}

export function isByRules(candidate: Candidate): boolean {
  return candidate.source.backend === 'rules' && !candidate.edited && isUndecided(candidate);
}

/** The sentence that names the placeholders of these commands, or ''. */
export function askToFillIn(commands: string[]): string {
  const names = [...new Set(commands.join(' ').match(PLACEHOLDER))].map((name) => `\`${name}\``);
  return names.length > 0 ? `Fill in ${names.join(', ')} each time.` : '';
}

/** Only the rules' own unedited scratch candidate may be written over. A captured, edited or decided one keeps its id. */
function unusedId(store: Store, hash: string): string {
  const id = hash.slice(0, 12);
  const holder = getCandidate(store, id);
  const isFree = !holder || (holder.status === 'scratch' && !holder.edited && holder.source.backend === 'rules');
  return isFree ? id : unusedId(store, digest(id));
}
