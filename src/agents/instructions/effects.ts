// How writing a rule to a file changes what each agent loads.

import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Agent } from '../../core/agent.js';
import { ifReadable } from '../../core/errors.js';
import { memoize } from '../../core/memoize.js';
import type { Workspace } from '../../core/workspace.js';
import type { TrialDisk } from './disk.js';
import { type Loaded, loadedBy } from './loaded.js';
import { holdsOnlyRules } from './rule-block.js';

/** Enough for the packages of a large monorepo, and quick in a folder that is no project at all. */
const MAX_FOLDERS = 5000;
const MAX_SUBFOLDERS_TRIED = 100;
const NOT_SOURCE = /^(?:\..*|node_modules|vendor|target|dist|build|venv|__pycache__)$/;
const INSTRUCTIONS = /^(?:AGENTS(?:\.override)?\.md|CLAUDE\.md|CONTEXT\.md|\.claude)$/;

/** Tries files out in one project, or for null in the user's global folders. */
export class Effects {
  private readonly foldersOf = memoize(foldersWithInstructions);

  constructor(
    private readonly workspace: Workspace,
    private readonly project: string | null,
  ) {}

  /** How many times one of these copies of a rule reaches the agent whole. */
  arrivals(disk: TrialDisk, agent: Agent, copies: { path: string; content: string }[]): number {
    return this.load(disk, agent).filter((file) =>
      copies.some(
        ({ path, content }) =>
          disk.real(path) === file.path && (file.cutAt === undefined || file.text.includes(content.trim())),
      ),
    ).length;
  }

  /** Names the size limit that cuts the rule off. Null if the agent does not cut this file, or does not read it. */
  whyCut(disk: TrialDisk, agent: Agent, path: string): string | null {
    const limit = this.load(disk, agent).find((file) => file.path === disk.real(path))?.cutAt;
    return limit === undefined ? null : `the rule ends past the ${sizeOf(limit)} that ${agent.title} reads of ${path}`;
  }

  /**
   * What any agent loads from `before` and no longer from `after`, where the two differ in this file. Agents that
   * are not in use here count too, since a project's files are a team's.
   */
  harm(before: TrialDisk, after: TrialDisk, path: string, agents = this.workspace.agents): string | null {
    // One existing file of skillmine's may hide another without harm, since each serves different agents.
    const counts = ({ text }: Loaded): boolean => !holdsOnlyRules(text) || !existsSync(path);
    for (const folder of this.project ? this.foldersOf(this.project) : [null])
      for (const agent of agents) {
        const now = this.load(after, agent, folder);
        const lost = this.load(before, agent, folder).find((file) => !isKept(file, now) && counts(file));
        if (!lost) continue;
        const limit = now.find((file) => file.path === lost.path)?.cutAt;
        return limit === undefined
          ? `${basename(path)} keeps ${agent.title} from reading ${lost.path}`
          : `more text in ${basename(path)} pushes the end of ${lost.path} past the ${sizeOf(limit)} that ${agent.title} reads`;
      }
    return null;
  }

  /** What a file hides just by existing. Only files that hold nothing but skillmine's rules are blamed. */
  standingHarm(disk: TrialDisk, path: string, agents = this.workspace.agents): string | null {
    return holdsOnlyRules(disk.read(path)) ? this.harm(disk.with(path, null), disk, path, agents) : null;
  }

  private load(disk: TrialDisk, agent: Agent, folder = this.project): Loaded[] {
    return loadedBy(disk, this.workspace.host, agent, folder);
  }
}

function isKept({ path, text }: Loaded, now: Loaded[]): boolean {
  if (now.some((file) => file.path === path && file.cutAt === undefined)) return true;
  const lines = new Set(now.flatMap((file) => file.text.split('\n')));
  return text.split('\n').every((line) => !line.trim() || lines.has(line));
}

/** The project, and the folders below it in which a session would find instructions of their own. */
function foldersWithInstructions(project: string): string[] {
  const found: string[] = [];
  const queue = [project];
  for (const folder of queue) {
    const entries = ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    if (folder === project || entries.some(({ name }) => INSTRUCTIONS.test(name))) found.push(folder);
    for (const entry of entries)
      if (entry.isDirectory() && !NOT_SOURCE.test(entry.name) && queue.length < MAX_FOLDERS)
        queue.push(join(folder, entry.name));
  }
  return found.slice(0, MAX_SUBFOLDERS_TRIED);
}

function sizeOf(bytes: number): string {
  return `${bytes.toLocaleString('en')} bytes`;
}
