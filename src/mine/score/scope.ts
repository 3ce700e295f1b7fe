// Where a lesson holds.

import type { Evidence } from '../../../state/generated/candidate.js';
import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import type { Candidate, Mined } from '../../core/candidate.js';
import { largestGroups } from '../../core/group.js';
import { provenanceOf } from '../../core/material.js';
import { isRemote } from '../../read/project/identify.js';
import { lastPart } from '../../read/project/paths.js';
import type { Projects } from '../../read/project/projects.js';

/** A relative path, a source file, or a task that a repository defines. */
const OF_A_REPOSITORY =
  /(?<![\w~/.:<>@$-])(?:\.\/[\w.-]+|\.?[\w-]+\/(?:[\w.*-]+\/)*[\w*-]+\.[a-z]{1,5}\b|(?:src|lib|cmd|pkg|apps?|packages|scripts|internal|services)\/[\w*-]+)|\b[\w-]+\.(?:tsx?|py|go|rs|java|rb|php|cs|swift|kt|sql|proto|prisma)\b|\bmise run [a-z]|\b(?:(?:npm|pnpm|yarn|bun) run|`make|`just) (?!test\b(?!:)|build\b(?!:)|lint\b(?!:))[a-z][\w:-]*/;

/** A lesson that names the files of the one project in which it was seen is limited to that. Only the user widens a scope. */
export function scopeOf(projects: Projects, candidate: Candidate): Candidate['scope'] {
  const { scope, evidence } = candidate;
  const isPlaced = evidence.some(({ project }) => project && !project.startsWith(UNKNOWN_FOLDER));
  return isPlaced && namesRepository(candidate) && !spansProjects(projects, evidence) ? 'project' : scope;
}

/** Credits a candidate to the project in which most of its evidence was said. That is where a project's lesson goes. */
export function withMainProject(projects: Projects, candidate: Mined): Mined {
  const { evidence, source } = candidate;
  const [[main] = []] = largestGroups(evidence, (entry) => projects.idOf(provenanceOf(entry).project));
  if (!main) return candidate;
  const { project, project_id = '', agent, session_id } = main;
  const segment = main === evidence[0] ? source.segment : '';
  return { ...candidate, source: { ...source, project, project_id, agent, session_id, segment } };
}

export function namesRepository({ title, trigger, body }: Pick<Candidate, 'title' | 'trigger' | 'body'>): boolean {
  return OF_A_REPOSITORY.test(`${title}\n${trigger}\n${body}`);
}

/** Whether it is from two projects or more. Folders of one name count as clones, unless their remotes differ. */
export function spansProjects(projects: Projects, evidence: Evidence[]): boolean {
  const ids = evidence
    .map(({ project_id: id = '', project: path }) => projects.idOf({ id: id || path, path }))
    .filter((id) => id && !id.startsWith(UNKNOWN_FOLDER));
  return new Set(ids.filter(isRemote)).size > 1 || new Set(ids.map((id) => lastPart(id).toLowerCase())).size > 1;
}
