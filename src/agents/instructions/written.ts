// What the user has written for their agents already: instruction files, the agents' own notes, skills and commands.

import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Agent } from '../../core/agent.js';
import type { Candidate } from '../../core/candidate.js';
import { groupBy } from '../../core/group.js';
import { memoize } from '../../core/memoize.js';
import type { Project } from '../../core/moment.js';
import type { Workspace } from '../../core/workspace.js';
import { knownProjects } from '../../read/project/known.js';
import { findRepository } from '../../read/project/repository.js';
import { listLessons } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';
import { TrialDisk } from './disk.js';
import { type Statement, statementsIn } from './lines.js';
import { loadedBy } from './loaded.js';
import { withoutRules } from './rule-block.js';
import { namedFor } from './skills.js';
import { findSaying, type Wording, wordingOf, wordingsOfTheme } from './wish.js';

const PROSE = /\.(?:md|mdc|markdown|txt)$|rules$/i;
const DESCRIPTION = /^description\s*[:=]\s*(?:[>|]-?\s+)?["']?(.+?)["']?$/m;
const FIRST_SENTENCE = /^(?!#)\S.*?(?:[.!?](?=\s)|$)/m;
/** A longer lesson holds more than one line can, so it never counts as written. */
const MAX_BODY_CHARS = 800;

export interface Written {
  file: string;
  line: number;
}

/** Where something was said, and to whom. */
export interface Heard {
  agent: string;
  project: Project;
}

export class Instructions {
  private readonly disk = new TrialDisk();
  /** For each file, the names of the lessons that skillmine has put there. Those are tracked as lessons. */
  private readonly installed = new Map<string, string[]>();
  private readonly byFolder = memoize((folder: string) => memoize((agent: string) => this.read(agent, folder || null)));
  private readonly byFile = memoize((file: string) => memoize((text: string) => this.parse(file, text)));
  private readonly summaries = new Set<string>();
  private readonly folders = new Map<string, string>();

  constructor(
    store: Store,
    private readonly workspace: Workspace,
    private readonly clean = (text: string): string => text,
  ) {
    for (const { name, targets } of listLessons(store, { status: 'active' }))
      for (const { kind, path } of targets) {
        const file = this.disk.real(path);
        this.installed.set(file, kind === 'file' ? [] : [...(this.installed.get(file) ?? []), name]);
      }
  }

  /** All that this agent is told there. For an agent that skillmine cannot install for, what any agent is told. */
  at({ agent, project }: Heard): Statement[] {
    return this.byFolder(this.folderOf(project))(agent);
  }

  findForCandidate(candidate: Candidate): Statement | undefined {
    const { kind, category, title, description, trigger, body, evidence, source, themes, said } = candidate;
    if (kind !== 'mined' || body.length > MAX_BODY_CHARS) return undefined;
    const details = [title, description, trigger, body].join('\n');
    const isWish = category === 'preference' || category === 'guardrail';
    const texts = isWish ? [title, FIRST_SENTENCE.exec(body)?.[0] ?? ''] : [title];
    const wordings = texts.map((text) => wordingOf(text, details));
    const quotes = evidence.flatMap(({ quote, voice }) => (voice === 'user' ? quote : []));
    const heard = (evidence.length > 0 ? evidence : [{ agent: '', ...source }]).map(
      ({ agent = '', project: path, project_id: id = '' }) => ({ agent, project: { id, path } }),
    );
    // The first thing said is the label of its theme, which the title may have left behind.
    const labels = isWish && themes?.length ? [...new Set([title, said?.[0] ?? title])] : [];
    return this.find([...wordings, ...labels.flatMap((label) => wordingsOfTheme(label, quotes))], heard);
  }

  findForTheme(label: string, turns: (Heard & { quote: string })[]): Statement | undefined {
    const quotes = turns.map(({ quote }) => quote);
    return this.find(wordingsOfTheme(label, quotes), turns);
  }

  /** A line does not count if most of the turns went to an agent, or were in a project, that does not load it. */
  private find(wordings: Wording[], heard: Heard[]): Statement | undefined {
    const found = memoize((statements: Statement[]) => findSaying(wordings, statements));
    const hits = heard.flatMap((each) => found(this.at(each)) ?? []);
    if (hits.length * 2 <= heard.length) return undefined;
    return [...groupBy(hits, ({ file, line }) => `${file}:${line}`).values()].sort(
      (a, b) => b.length - a.length,
    )[0]?.[0];
  }

  /** For a deleted worktree, read the instructions of its main checkout. */
  private folderOf(project: Project): string {
    const { path } = project;
    if (!this.folders.has(path)) {
      const known = knownProjects(this.workspace.paths);
      const clones = !path || existsSync(path) ? [] : known.aliasesOf(known.idOf(project), 'folder');
      this.folders.set(path, clones.find(({ main, value }) => main && existsSync(value))?.value ?? path);
    }
    return this.folders.get(path) as string;
  }

  private read(name: string, folder: string | null): Statement[] {
    const { agents } = this.workspace;
    const own = agents.filter((agent) => agent.name === name && agent.install);
    const files = (own.length > 0 ? own : agents).flatMap((agent) => this.filesOf(agent, folder));
    return [...new Map(files)].flatMap(([file, text]) => this.byFile(file)(text));
  }

  private filesOf(agent: Agent, folder: string | null): [string, string][] {
    const { disk, workspace } = this;
    const { host } = workspace;
    const repository = folder ? findRepository(folder) : null;
    const notes = [null, repository?.mainRoot ?? folder].flatMap((project) => {
      const memory = agent.install?.memory?.(disk, host, project);
      return memory ? disk.list(memory, '.md').filter((file) => dirname(file) === memory) : [];
    });
    const named = [null, repository?.root ?? folder].flatMap((project) => namedFor(agent, host, project));
    for (const { path } of named) this.summaries.add(disk.real(path));
    return [
      ...loadedBy(disk, host, agent, folder)
        .filter(({ path }) => PROSE.test(path))
        .map(({ path, text }): [string, string] => [path, text]),
      ...notes.map((file): [string, string] => [disk.real(file), disk.read(file) ?? '']),
      ...named.map(({ path }): [string, string] => [disk.real(path), descriptionOf(disk.read(path) ?? '')]),
    ];
  }

  private parse(file: string, text: string): Statement[] {
    const own = this.installed.get(file);
    const statements = own?.length === 0 ? [] : statementsIn(file, this.clean(own ? withoutRules(text, own) : text));
    return this.summaries.has(file) ? statements.map((each) => ({ ...each, isSummary: true })) : statements;
  }
}

export function writtenAt(statement: Statement | undefined): Written | null {
  return statement ? { file: statement.file, line: statement.line } : null;
}

export function describeWritten({ file, line }: Written, sessions: number): string {
  const name =
    basename(file) === 'SKILL.md' ? `The skill ${basename(dirname(file))}` : `${basename(file)} line ${line}`;
  return sessions > 0
    ? `${name} says this, and you said it again in ${plural(sessions, 'session')}.`
    : `${name} says this.`;
}

/** An agent knows only the description of a skill or command until it starts. Blank lines keep its line number. */
function descriptionOf(text: string): string {
  const match = DESCRIPTION.exec(text);
  return match ? text.slice(0, match.index).replace(/[^\n]+/g, '') + match[1] : '';
}
