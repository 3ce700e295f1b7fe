// Whether an installed lesson still reaches its agents, and does no harm where it is.

import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Lesson, Target } from '../../../state/generated/lesson.js';
import type { Agent } from '../../core/agent.js';
import { memoize } from '../../core/memoize.js';
import type { Workspace } from '../../core/workspace.js';
import { ConflictError } from '../../store/changes.js';
import { isConnected } from '../connect/wired.js';
import { escapeArguments, ownSkillFile, SKILL_FILE } from '../forms/skill.js';
import { TrialDisk, withoutTargets } from './disk.js';
import { Effects } from './effects.js';
import { comesByHook, isInUse } from './places.js';
import { readEntry } from './rule-block.js';
import { findNamesake, namedFor } from './skills.js';

export interface Fault {
  /** A sentence without its full stop. */
  cause: string;
  /** What the user must do. Absent if placing the lesson anew may mend it. */
  remedy?: string;
  /** Only a warning: it may be intended or temporary, as when another branch is checked out. */
  isMild?: boolean;
}

export class Reach {
  private readonly disk = new TrialDisk();
  private readonly effectsIn = memoize((project: string | null) => new Effects(this.workspace, project));

  constructor(private readonly workspace: Workspace) {}

  faultsOf(lesson: Lesson): Fault[] {
    const { id, form, scope, project_path: path, targets } = lesson;
    const project = scope === 'global' ? null : path;
    if (form === 'memory') return [];
    if (project && !existsSync(project)) {
      const remedy = `Run "skillmine review install ${id} --project FOLDER", or "skillmine lessons archive ${id}".`;
      return [{ cause: `its project's folder ${project} is gone`, remedy, isMild: true }];
    }
    try {
      const missing = targets.find((target) => this.textOf(target, lesson) === null);
      if (missing) return [{ cause: `it is missing from ${missing.path}`, isMild: true }];
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      return [{ cause: error.message.replace(/\.$/, ''), remedy: 'Then run "skillmine doctor" again.' }];
    }
    const agents = this.workspace.agents.filter(({ name, install }) => install && lesson.agents?.includes(name));
    return form === 'rule' ? this.ofRule(lesson, project, agents) : this.ofNamed(lesson, project, agents);
  }

  private ofRule(lesson: Lesson, project: string | null, agents: Agent[]): Fault[] {
    const { disk, workspace } = this;
    const effects = this.effectsIn(project);
    const files = lesson.targets.filter((target) => target.agents.length > 0);
    const copies = files.map((target) => ({ path: target.path, content: this.textOf(target, lesson) ?? '' }));
    const inUse = workspace.agents.filter((agent) => agents.includes(agent) || isInUse(agent, workspace.host));
    const harms = files.flatMap((target): Fault | Fault[] => {
      const without = withoutTargets(disk, { ...lesson, targets: [target] });
      const harmTo = (some: readonly Agent[]): string | null =>
        effects.standingHarm(disk, target.path, some) ?? effects.harm(without, disk, target.path, some);
      const felt = harmTo(inUse);
      const cause = felt ?? harmTo(workspace.agents);
      return cause ? { cause, isMild: !felt } : [];
    });
    const faults = agents.flatMap((agent): Fault | Fault[] => {
      const count = effects.arrivals(disk, agent, copies);
      const own = files.filter((target) => target.agents.includes(agent.name));
      if (count > 1 && own.length < count) return { cause: `${agent.title} gets it ${count} times` };
      if (count > 0) return [];
      if (comesByHook(lesson, agent)) {
        const cause = `${agent.title} gets it only from a hook, and is not connected`;
        return isConnected(workspace, agent) ? [] : { cause, remedy: `Run "skillmine connect ${agent.name}".` };
      }
      return own.map(({ path }) => ({
        cause: effects.whyCut(disk, agent, path) ?? `${agent.title} does not read ${path}`,
      }));
    });
    return [...harms, ...faults];
  }

  private ofNamed(lesson: Lesson, project: string | null, agents: Agent[]): Fault[] {
    const { disk, workspace } = this;
    const namesake = findNamesake(workspace, disk, lesson, agents, lesson.targets);
    if (namesake) {
      const remedy = `Rename it: echo '{"name": "NEW-NAME"}' | skillmine lessons edit ${lesson.id} --edits -`;
      return [{ cause: `its name is taken: ${namesake}`, remedy }];
    }
    return agents.flatMap((agent): Fault | Fault[] => {
      const own = lesson.targets.filter((target) => target.agents.includes(agent.name));
      const found = new Set(namedFor(agent, workspace.host, project).map(({ path }) => disk.real(path)));
      if (own[0] && !own.some(({ path }) => found.has(disk.real(path))))
        return { cause: `${agent.title} does not look in ${own[0].root}` };
      const main = own.find(({ path }) => basename(path) === SKILL_FILE);
      const text = (main && agent.install?.escapesArguments && !ownSkillFile(lesson) && disk.read(main.path)) || '';
      return escapeArguments(text) === text ? [] : { cause: `${agent.title} takes the $1 in its text for an argument` };
    });
  }

  private textOf({ kind, path }: Target, { name }: Lesson): string | null {
    return kind === 'entry' ? readEntry(path, this.disk.bytes(path), name) : this.disk.read(path);
  }
}
