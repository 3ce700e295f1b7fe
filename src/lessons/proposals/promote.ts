// A confirmed memory that keeps being recalled belongs in the skill that it is about.

import { isUtf8 } from 'node:buffer';
import { realpathSync } from 'node:fs';
import { basename, sep } from 'node:path';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal, ProposalTarget } from '../../../state/generated/proposal.js';
import { renderMemory } from '../../agents/forms/memory.js';
import { listSkills } from '../../agents/instructions/skills.js';
import type { Workspace } from '../../core/workspace.js';
import { projectName } from '../../read/project/identify.js';
import { knownProjects } from '../../read/project/known.js';
import { hashOf } from '../../store/changes.js';
import { activeLessonsNamed } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { squeeze } from '../../text/cut.js';
import type { TrackRecord } from '../report/records.js';
import { countSessions } from '../report/verdict.js';
import { ifAccessible, readOwnSkill, targetOf } from '../review/proposal-target.js';
import type { Offer } from './offer.js';

const MIN_HITS = 3;

interface Skill {
  target: ProposalTarget;
  scope: 'global' | 'project';
  text: string;
}

export function offerSkillPatches(store: Store, workspace: Workspace, { lesson, recalls }: TrackRecord): Offer[] {
  const hits = countSessions(recalls);
  if (lesson.form !== 'memory' || lesson.memory?.confidence !== 'confirmed' || hits < MIN_HITS) return [];
  return [...new Set(lesson.memory.skills)].flatMap((name): Offer[] => {
    const skill = findSkill(store, workspace, lesson, name);
    if (!skill) return [];
    const project = projectName({ id: lesson.project_id, path: lesson.project_path });
    const isNarrower = lesson.scope !== 'global' && skill.scope === 'global';
    const added = renderMemory(
      isNarrower ? { ...lesson, title: `${lesson.title} (only in ${project})` } : lesson,
    ).trim();
    if (squeeze(skill.text).includes(squeeze(added))) return [];
    const proposal: Proposal = {
      kind: 'patch_skill',
      reason: `The confirmed memory ${lesson.name} is about this skill, and was recalled in ${hits} sessions.`,
      targets: [skill.target],
      items: [{ target: 0, field: 'body', removed: '', added }],
      basis: [targetOf(lesson).hash],
    };
    return [{ title: `Add the memory ${lesson.name} to the skill ${name}`, proposal, lesson, scope: skill.scope }];
  });
}

/** The project's own skill comes before a global one. */
function findSkill(store: Store, workspace: Workspace, memory: Lesson, name: string): Skill | null {
  const projectOf = ({ project_id: id, project_path: path }: Lesson): string =>
    knownProjects(store.paths).idOf({ id, path });
  const installed = activeLessonsNamed(store, name).filter(({ form }) => form === 'skill');
  for (const scope of memory.project_path ? (['project', 'global'] as const) : (['global'] as const)) {
    const lesson = installed.find((each) =>
      each.scope === 'global' ? scope === 'global' : scope !== 'global' && projectOf(each) === projectOf(memory),
    );
    if (lesson) return { target: targetOf(lesson), scope, text: lesson.body };
    const project = scope === 'global' ? null : memory.project_path;
    for (const skill of listSkills(workspace, project).filter((each) => each.name === name)) {
      const path = ifAccessible(() => followLinks(skill.path, project));
      const bytes = path && readOwnSkill(path);
      if (bytes && isUtf8(bytes))
        return { target: { name, hash: hashOf(bytes) as string, path }, scope, text: String(bytes) };
    }
  }
  return null;
}

/**
 * Follows a link, as into dotfiles. A project's link must stay inside the project, since a cloned repository could
 * point it anywhere.
 */
function followLinks(path: string, project: string | null): string | null {
  const real = realpathSync(path);
  return basename(real) === 'SKILL.md' && (!project || real.startsWith(realpathSync(project) + sep)) ? real : null;
}
