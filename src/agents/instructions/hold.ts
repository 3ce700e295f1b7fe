// What the user has already, as a skill or as a line of their instructions, is not proposed again.

import { readFileSync } from 'node:fs';
import type { Candidate } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { ifReadable } from '../../core/errors.js';
import { memoize } from '../../core/memoize.js';
import type { Workspace } from '../../core/workspace.js';
import { spansProjects } from '../../mine/score/scope.js';
import { knownProjects } from '../../read/project/known.js';
import { findRepository } from '../../read/project/repository.js';
import { countCandidates, eligibleCandidates } from '../../store/candidates.js';
import { getKnownSkill, saveKnownSkill } from '../../store/known-skills.js';
import type { Store } from '../../store/store.js';
import { covers, readSkill } from './skill-likeness.js';
import { listSkills } from './skills.js';
import { Instructions } from './written.js';

/** Keeps in scratch the candidates that are written down already. Call it before candidates surface. */
export async function holdWritten(store: Store, workspace: Workspace): Promise<void> {
  const { config } = workspace;
  if (countCandidates(store).pending >= config.max_pending) return;
  const skillsOf = memoize((project: string | null) => listSkills(workspace, project));
  const eligible = eligibleCandidates(store, config, -1, { withKnown: true });
  if (eligible.length === 0) return;
  const instructions = new Instructions(store, workspace);
  const stale = eligible.flatMap((candidate) => {
    // A check does what the line cannot, so a candidate that carries one is still offered.
    const written = candidate.check ? undefined : instructions.findForCandidate(candidate)?.file;
    const skills = projectsOf(workspace, candidate).flatMap(skillsOf);
    const { name, title, description, body } = candidate;
    const stamp = digest(
      name,
      title,
      description,
      body,
      config.dedup_similarity,
      written ?? '',
      ...skills.map((skill) => skill.stamp),
    );
    return getKnownSkill(store, candidate.id)?.stamp === stamp ? [] : [{ candidate, skills, stamp, written }];
  });
  if (stale.length === 0) return;

  const read = memoize((path: string) => readSkill(path, ifReadable(() => readFileSync(path, 'utf8')) ?? ''));
  const verdicts = stale.map(({ candidate, skills, stamp, written }) => {
    const skill =
      written ?? skills.find(({ path }) => covers(read(path), candidate, config.dedup_similarity))?.path ?? null;
    return { id: candidate.id, stamp, skill };
  });
  store.write(() => {
    for (const { id, ...known } of verdicts) saveKnownSkill(store, id, known);
  });
}

/** Where to look for a skill that covers the candidate: its project, and null for the global folders. */
function projectsOf({ paths }: Workspace, { source, evidence }: Candidate): (string | null)[] {
  // One project's skill does not help in the others that the lesson was seen in.
  if (source.project === '' || spansProjects(knownProjects(paths), evidence)) return [null];
  return [...new Set([null, source.project, findRepository(source.project)?.mainRoot ?? source.project])];
}
