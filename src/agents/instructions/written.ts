// What the user has written for their agents already: instruction files, the agents' own notes, skills and commands.

import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Agent } from '../../core/agent.js';
import type { Candidate, TextFields } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { groupBy, largestGroups } from '../../core/group.js';
import { memoize } from '../../core/memoize.js';
import type { Project } from '../../core/moment.js';
import type { Theme } from '../../core/theme.js';
import type { Workspace } from '../../core/workspace.js';
import { knownProjects } from '../../read/project/known.js';
import { isInside, plainPath } from '../../read/project/paths.js';
import { clonesOf } from '../../read/project/projects.js';
import { findRepository } from '../../read/project/repository.js';
import { listLessons } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { listThemeFacts } from '../../store/themes.js';
import { plural } from '../../text/cut.js';
import { createRedactor } from '../../text/redact/redact.js';
import { conceptsOf } from '../../text/terms.js';
import { TrialDisk } from './disk.js';
import { editableFile, type OwnFile, PROSE } from './editable.js';
import { type Statement, statementsIn } from './lines.js';
import { loadedBy } from './loaded.js';
import { withoutRules } from './rule-block.js';
import { type Named, namedFor } from './skills.js';
import { findSaying } from './wish.js';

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
  private readonly byFile = memoize((file: string) =>
    memoize((text: string) =>
      this.parse(file, text).map((each) => (this.forms.has(file) ? { ...each, isSummary: true } : each)),
    ),
  );
  /** The files that are skills or commands. */
  private readonly forms = new Map<string, Named['form']>();
  /** By a theme's id, what the model found. */
  private readonly answers: Map<string, Theme['written']>;
  private readonly folders = new Map<string, string>();

  constructor(
    store: Store,
    private readonly workspace: Workspace,
    private readonly clean = (text: string): string => text,
  ) {
    this.answers = new Map(
      listThemeFacts(store).flatMap(({ id, written }) => (written === undefined ? [] : [[id, written]])),
    );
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

  /** All that the user's own command or skill of this name says. The project's comes before a global one. */
  inNamed(name: string, { agent, project }: Heard): Statement[] {
    const all = this.agentsFor(agent).flatMap((each) => this.named(each, this.folderOf(project) || null));
    const found = all.findLast((each) => each.name === name && PROSE.test(each.path));
    return found ? this.parse(this.disk.real(found.path), this.disk.read(found.path) ?? '') : [];
  }

  /** The file that an edit of this statement would change, if it may be changed. */
  ownFile({ file, isSummary }: Statement, { agent, project }: Heard): OwnFile | null {
    const { disk } = this;
    const isGlobal = this.agentsFor(agent).some((each) => this.filesOf(each, null).some(([path]) => path === file));
    const folder = this.folderOf(project);
    const root = plainPath(disk.real(findRepository(folder)?.root ?? folder));
    // A cloned repository may link its files to anything.
    const isAbove = isInside(root, plainPath(dirname(file))) && /^(?:AGENTS|CLAUDE|GEMINI)\./.test(basename(file));
    const isOwn = isGlobal || isAbove || isInside(plainPath(file), root);
    const own = isOwn && !isSummary && editableFile(file);
    return own ? { ...own, form: this.forms.get(file) ?? 'rule', scope: isGlobal ? 'global' : 'project' } : null;
  }

  findForCandidate(candidate: Candidate): Statement | undefined {
    const { kind, evidence, source } = candidate;
    const heard = (evidence.length > 0 ? evidence : [{ agent: '', ...source }]).map(
      ({ agent = '', project: path, project_id: id = '' }) => ({ agent, project: { id, path } }),
    );
    return kind === 'mined' ? this.findForLesson(candidate, heard) : undefined;
  }

  findForLesson(lesson: TextFields & Pick<Candidate, 'category' | 'themes'>, heard: Heard[]): Statement | undefined {
    const { category, title, description, trigger, body, themes = [], said = [] } = lesson;
    if (body.length > MAX_BODY_CHARS) return undefined;
    const isWish = category === 'preference' || category === 'guardrail';
    // The title may not use the user's own words, so a theme's lesson is also looked for by those.
    const wishes = isWish ? [title, FIRST_SENTENCE.exec(body)?.[0] ?? '', ...(themes.length > 0 ? said : [])] : [title];
    const written = themes.map((id) => this.answers.get(id)).find((each) => each !== undefined);
    return this.find(written, heard, wishes, [title, description, trigger, body].join('\n'));
  }

  findForTheme({ written, label, turns }: Pick<Theme, 'written' | 'label' | 'turns'>): Statement | undefined {
    return this.find(written, turns, [label], '');
  }

  /**
   * The model's answer counts while its paragraph is unchanged. Without one, words are compared. A line does not
   * count if most of the turns went to an agent, or were in a project, that does not load it.
   */
  private find(written: Theme['written'], heard: Heard[], wishes: string[], details: string): Statement | undefined {
    if (written === null) return undefined;
    const found = memoize((statements: Statement[]) => {
      if (!written) return findSaying(wishes, statements, details);
      // The model saw it redacted.
      const redact = createRedactor(this.workspace.config);
      const own = statements.filter(
        ({ file, paragraph }) => file === written.file && digest(redact(paragraph)) === written.digest,
      );
      return nearestStatements(wishes, own)[0] ?? own[0];
    });
    const hits = heard.flatMap((each) => found(this.at(each)) ?? []);
    if (hits.length * 2 <= heard.length) return undefined;
    return largestGroups(hits, ({ file, line }) => `${file}:${line}`)[0]?.[0];
  }

  /** For a deleted worktree, read the instructions of its main checkout. */
  private folderOf(project: Project): string {
    const { path } = project;
    if (!this.folders.has(path)) {
      const known = knownProjects(this.workspace.paths);
      const clones = !path || existsSync(path) ? [] : clonesOf(known, known.idOf(project));
      this.folders.set(path, clones[0] ?? path);
    }
    return this.folders.get(path) as string;
  }

  private read(name: string, folder: string | null): Statement[] {
    const files = this.agentsFor(name).flatMap((agent) => this.filesOf(agent, folder));
    return [...new Map(files)].flatMap(([file, text]) => this.byFile(file)(text));
  }

  private agentsFor(name: string): readonly Agent[] {
    const own = this.workspace.agents.filter((agent) => agent.name === name && agent.install);
    return own.length > 0 ? own : this.workspace.agents;
  }

  private named(agent: Agent, folder: string | null): Named[] {
    const root = folder && (findRepository(folder)?.root ?? folder);
    const named = [null, root].flatMap((project) => namedFor(agent, this.workspace.host, project));
    for (const { path, form } of named) this.forms.set(this.disk.real(path), form);
    return named;
  }

  private filesOf(agent: Agent, folder: string | null): [string, string][] {
    const { disk, workspace } = this;
    const { host } = workspace;
    const repository = folder ? findRepository(folder) : null;
    const notes = [null, repository?.mainRoot ?? folder].flatMap((project) => {
      const memory = agent.install?.memory?.(disk, host, project);
      return memory ? disk.list(memory, '.md').filter((file) => dirname(file) === memory) : [];
    });
    const named = this.named(agent, folder);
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
    return own?.length === 0 ? [] : statementsIn(file, this.clean(own ? withoutRules(text, own) : text));
  }
}

export function writtenAt(statement: Statement | undefined): Written | null {
  return statement ? { file: statement.file, line: statement.line } : null;
}

export function describeWritten({ file, line }: Written, sessions: number): string {
  const name =
    basename(file) === 'SKILL.md' ? `The skill ${basename(dirname(file))}` : `${basename(file)} line ${line}`;
  return sessions > 0 ? `${name} says this, and you said it in ${plural(sessions, 'session')}.` : `${name} says this.`;
}

/** An agent knows only the description of a skill or command until it starts. Blank lines keep its line number. */
function descriptionOf(text: string): string {
  const match = DESCRIPTION.exec(text);
  return match ? text.slice(0, match.index).replace(/[^\n]+/g, '') + match[1] : '';
}

/** Those that share a telling word with the texts, nearest first. A word counts more the fewer statements hold it. */
export function nearestStatements(texts: string[], statements: Statement[]): Statement[] {
  const wanted = groupBy(
    texts.flatMap((text) => [...new Set(conceptsOf(text))]),
    String,
  );
  const rarity = memoize((term: string) => {
    const holding = statements.filter(({ terms, contextTerms }) => terms.has(term) || contextTerms.has(term));
    return Math.log(1 + statements.length / holding.length);
  });
  const nearness = ({ terms, contextTerms, force }: Statement): number => {
    if (![...terms].some((term) => wanted.has(term))) return 0;
    const shared = [...new Set([...terms, ...contextTerms])].filter((term) => wanted.has(term));
    const weight = shared.reduce((sum, term) => sum + rarity(term) * (wanted.get(term)?.length ?? 0), 0);
    return (weight * (1 + force)) / Math.sqrt(terms.size);
  };
  return statements
    .map((statement) => ({ statement, nearness: nearness(statement) }))
    .filter((each) => each.nearness > 0)
    .sort((a, b) => b.nearness - a.nearness)
    .map(({ statement }) => statement);
}
