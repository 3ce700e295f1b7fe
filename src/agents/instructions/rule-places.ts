// Chooses the files for a rule, by trying them: each agent is to get it once, and none is to lose anything.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Agent, RulePlace } from '../../core/agent.js';
import { memoize } from '../../core/memoize.js';
import type { Workspace } from '../../core/workspace.js';
import { ConflictError } from '../../store/changes.js';
import type { Output } from '../forms/form.js';
import { type TrialDisk, withOutputs } from './disk.js';
import { Effects } from './effects.js';
import { writablePlace } from './links.js';
import { staysOutOfGit } from './private.js';

export interface RuleSetting {
  workspace: Workspace;
  /** Without the lesson's own files. */
  disk: TrialDisk;
  lesson: Lesson;
  project: string | null;
  outputAt(place: RulePlace): Output;
}

export class RulePlacer {
  private readonly effects: Effects;
  private readonly optionsOf = memoize((agent: Agent) => this.findOptions(agent));

  constructor(private readonly setting: RuleSetting) {
    this.effects = new Effects(setting.workspace, setting.project);
  }

  /** Throws if an agent has files for rules and none will do. A private rule then comes by its hook instead. */
  place(agents: Agent[]): { outputs: Output[]; notices: string[] } {
    const isPrivate = this.setting.lesson.scope === 'private';
    const served = agents.filter((agent) => this.optionsOf(agent).fit.length > 0);
    // Agents read one another's files. Try for one copy each, and failing that allow duplicates.
    const chosen = this.search(served, [], 1) ?? this.search(served, [], Infinity);
    if (!chosen)
      throw new ConflictError('No set of files brings this rule to all of its agents. Choose them with --agent.');
    const stranded = agents.find((agent) => this.optionsOf(agent).faults.length > 0 && this.count(agent, chosen) === 0);
    if (stranded && !isPrivate) throw this.noPlaceFor(stranded);

    const disk = this.diskWith(chosen);
    const outputs = chosen.map((output) => {
      const readers = agents.filter((agent) => this.effects.arrivals(disk, agent, [output]) > 0);
      return { ...output, agents: readers.map(({ name }) => name) };
    });
    const notices = agents
      .filter((agent) => this.count(agent, chosen) > 1)
      .map(({ title }) => `${title} also reads the other agents' files, so it gets this rule more than once.`);
    return { outputs, notices };
  }

  /** Each agent in turn takes its best file, or leaves it to a later agent's. The first set that holds wins. */
  private search(agents: Agent[], chosen: Output[], most: number, next = 0): Output[] | null {
    if (agents.some((agent) => this.count(agent, chosen) > most)) return null;
    const agent = agents[next];
    if (!agent) return agents.every((each) => this.count(each, chosen) > 0) ? chosen : null;
    const own = this.optionsOf(agent)
      .fit.filter(({ path }) => !chosen.some((output) => output.path === path))
      .map((output) => [...chosen, output]);
    for (const set of this.count(agent, chosen) > 0 ? [chosen, ...own] : [...own, chosen]) {
      const found = this.search(agents, set, most, next + 1);
      if (found) return found;
    }
    return null;
  }

  /** The files that would do for this agent alone, and why the others would not. A rule stays where it is, unless that does harm. */
  private findOptions(agent: Agent): { fit: Output[]; faults: string[] } {
    const { workspace, disk, lesson, project, outputAt } = this.setting;
    const [fit, faults]: [Output[], string[]] = [[], []];
    const isPrivate = lesson.scope === 'private';
    for (const place of agent.install?.rules(disk, workspace.host, project) ?? []) {
      if (isPrivate && 'file' in place) continue;
      try {
        const output = outputAt(writablePlace(disk, place, project));
        if (isPrivate && !staysOutOfGit(disk, project as string, output.path)) continue;
        const after = this.diskWith([output]);
        const arrives = this.count(agent, [output]) > 0;
        const fault = arrives
          ? this.effects.harm(disk, after, output.path)
          : (this.effects.whyCut(after, agent, output.path) ?? `${agent.title} does not read ${output.path}`);
        if (fault) faults.push(fault);
        else fit.push(output);
      } catch (error) {
        if (!(error instanceof ConflictError)) throw error;
        faults.push(error.message.replace(/\.$/, ''));
      }
    }
    const rank = ({ path }: Output): number =>
      this.effects.standingHarm(disk, path) ? 2 : Number(!lesson.targets.some((target) => target.path === path));
    return { fit: fit.sort((a, b) => rank(a) - rank(b)), faults };
  }

  private count(agent: Agent, outputs: Output[]): number {
    return this.effects.arrivals(this.diskWith(outputs), agent, outputs);
  }

  private diskWith(outputs: Output[]): TrialDisk {
    return withOutputs(this.setting.disk, this.setting.lesson.name, outputs);
  }

  private noPlaceFor(agent: Agent): ConflictError {
    const privately = this.setting.project ? ' or the scope private' : '';
    return new ConflictError(
      `There is no safe place for this rule for ${agent.title}: ${this.optionsOf(agent).faults.join('; ')}. ` +
        `Mend that, or choose another form${privately}. --agent can leave that agent out.`,
    );
  }
}
