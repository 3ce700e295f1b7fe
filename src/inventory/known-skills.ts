// A skill that the user already has, whoever wrote it, is not proposed again.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expandHome } from '../config/paths.js';
import type { Candidate } from '../model/candidate.js';
import { digest } from '../model/digest.js';
import { ifReadable } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { knownProjects } from '../project/known.js';
import { findRepository } from '../project/repository.js';
import { spansProjects } from '../score/merge.js';
import { countCandidates, eligibleCandidates } from '../store/candidates.js';
import { getKnownSkill, saveKnownSkill } from '../store/known-skills.js';
import type { Store } from '../store/store.js';

const MAX_SKILL_BYTES = 256 * 1024;

interface SkillOnDisk {
  path: string;
  stamp: string;
}

/** Keeps in scratch the candidates that a skill on disk already covers. Call it before candidates surface. */
export async function holdKnownSkills(store: Store, workspace: Workspace): Promise<void> {
  const { config } = workspace;
  if (countCandidates(store).pending >= config.max_pending) return;
  const inFolder = memoize(listSkills);
  const stale = eligibleCandidates(store, config, -1, { withKnown: true }).flatMap((candidate) => {
    const skills = foldersFor(workspace, candidate).flatMap(inFolder);
    const { name, title, description, body } = candidate;
    const stamp = digest(
      name,
      title,
      description,
      body,
      config.dedup_similarity,
      ...skills.map((skill) => skill.stamp),
    );
    return getKnownSkill(store, candidate.id)?.stamp === stamp ? [] : [{ candidate, skills, stamp }];
  });
  if (stale.length === 0) return;

  const { covers, readSkill } = await import('./skill-likeness.js');
  const read = memoize((path) => readSkill(path, ifReadable(() => readFileSync(path, 'utf8')) ?? ''));
  const verdicts = stale.map(({ candidate, skills, stamp }) => {
    const skill = skills.find(({ path }) => covers(read(path), candidate, config.dedup_similarity))?.path ?? null;
    return { id: candidate.id, stamp, skill };
  });
  store.write(() => {
    for (const { id, ...known } of verdicts) saveKnownSkill(store, id, known);
  });
}

/** The global folders, and those of the project that it came from. */
function foldersFor({ agents, host, config, paths }: Workspace, { source, evidence }: Candidate): string[] {
  // One project's skill does not help in the others that the lesson was seen in.
  const isOfOneProject = source.project !== '' && !spansProjects(knownProjects(paths), evidence);
  const projects = isOfOneProject ? [source.project, findRepository(source.project)?.mainRoot ?? source.project] : [];
  const ofAgents = [null, ...projects].flatMap((project) =>
    agents.flatMap((agent) => agent.install?.skills(host, project) ?? []),
  );
  const listed =
    config.install_targets === 'auto' ? [] : config.install_targets.filter((target) => /[/\\]/.test(target));
  return [...new Set([...ofAgents, ...listed.map((folder) => resolve(paths.home, expandHome(folder, host)))])];
}

/** Some agents also look one folder further down. */
function listSkills(folder: string, depth = 1): SkillOnDisk[] {
  return (ifReadable(() => readdirSync(folder)) ?? []).flatMap((name) => {
    const path = join(folder, name, 'SKILL.md');
    const stats = ifReadable(() => statSync(path, { throwIfNoEntry: false }));
    if (!stats) return depth > 0 && !name.startsWith('.') ? listSkills(join(folder, name), depth - 1) : [];
    return stats.isFile() && stats.size <= MAX_SKILL_BYTES
      ? [{ path, stamp: `${path}:${stats.size}:${stats.mtimeMs}` }]
      : [];
  });
}

function memoize<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}
