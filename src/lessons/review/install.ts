import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Form, Lesson, Scope } from '../../../state/generated/lesson.js';
import { limitToPackage } from '../../agents/checks/trees.js';
import { FORM_NAMES, FORMS, SCOPES } from '../../agents/forms/table.js';
import { defaultTargets } from '../../agents/instructions/places.js';
import { BY_USER, type Candidate, type Own, textFieldsOf } from '../../core/candidate.js';
import { checksOf } from '../../core/check.js';
import { digest } from '../../core/digest.js';
import { UsageError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { findOwnRepository, identifyProject } from '../../read/project/identify.js';
import { knownProjects, projectAt } from '../../read/project/known.js';
import { clonesOf } from '../../read/project/projects.js';
import { getLesson, lessonJournal } from '../../store/lessons.js';
import { saveFoldersSeen } from '../../store/projects.js';
import type { Store } from '../../store/store.js';
import { capitalize, head } from '../../text/cut.js';
import { type DecideOptions, decide } from './decide.js';
import { applyEdits, checkEdits, editedLesson, withLessonText, withText } from './edits.js';
import { fetchedFiles, isEditedHere, lessonIdOf, sharedOf } from './outside.js';
import type { Plan } from './plan.js';
import { type Head, headingOf, type InstallPreview, previewOf } from './preview.js';
import { planProposal } from './proposal.js';
import { resolveCandidate } from './resolve.js';
import { usualPlace } from './suggest.js';

const DESCRIPTION_CHARS = 300;

export interface InstallChoice {
  /** See edits.schema.json. */
  edits?: unknown;
  /** By default as `usualPlace` and `install_targets` say. An installed lesson keeps its current ones. */
  form?: Form | undefined;
  scope?: Scope | undefined;
  agents?: string[] | undefined;
  /** A folder that stands in for the project that the lesson came from. */
  project?: string | undefined;
}

type ProjectFields = Pick<Lesson, 'project_id' | 'project_path'>;

export interface InstallOptions extends InstallChoice, DecideOptions {}

export interface Installed extends Head {
  ok: true;
  action: 'install';
  /** The first SKILL.md or rule file; for a memory, the journal. */
  path: string;
  paths: string[];
  /** The title, if it was a proposal. */
  applied?: string;
  notices: string[];
  risk: string[];
}

/** Exactly what `installCandidate` would write. It changes nothing. */
export function previewInstall(
  store: Store,
  workspace: Workspace,
  reference: string,
  choice: InstallChoice = {},
): InstallPreview {
  return previewOf(store, workspace, planInstall(store, workspace, resolveCandidate(store, reference), choice));
}

/** Any candidate can be installed. Installing one again brings its files up to date. */
export function installCandidate(
  store: Store,
  workspace: Workspace,
  reference: string,
  options: InstallOptions = {},
): Installed {
  return store.write(() => install(store, workspace, resolveCandidate(store, reference), options));
}

/** Installs a lesson of the user's own. A project's lesson is for `options.project`, else for `cwd`. */
export function addLesson(store: Store, workspace: Workspace, cwd: string, options: InstallOptions): Installed {
  const edits = checkEdits(options.edits);
  const { name, body } = edits;
  if (!name || !body) throw new UsageError('A new lesson needs "name" and "body".');
  const title = edits.title ?? capitalize(name.replaceAll('-', ' '));
  // A memory arrives only by recall, which does not read the body, and a name alone gives it too little to match.
  const description = (options.form === 'memory' && !edits.title && openingOf(body)) || title;
  const text = applyEdits({ name, title, description, trigger: '', body, tags: [] }, edits);
  const own: Own = {
    kind: 'own',
    id: digest(randomUUID()).slice(0, 12),
    key: text.name,
    created: new Date(workspace.host.now()).toISOString(),
    ...text,
    category: FORMS[options.form ?? 'skill'].load === 'named' ? 'workflow' : 'preference',
    scope: 'global',
    source: { project: '', session_id: '', segment: '', backend: BY_USER },
    status: 'scratch',
    surfaced: false,
    edited: true,
    occurrences: 0,
    evidence: [],
  };
  const project = options.project ?? (options.scope && options.scope !== 'global' ? cwd : undefined);
  return store.write(() => install(store, workspace, own, { ...options, project }));
}

/** Call it inside a `store.write`. The candidate need not be stored yet. */
function install(store: Store, workspace: Workspace, candidate: Candidate, options: InstallOptions): Installed {
  const plan = planInstall(store, workspace, candidate, options);
  const { decision, lessons, notices } = decide(store, workspace, plan, options);
  if (options.project && lessons[0]) learnFolder(store, workspace, lessons[0].project_path);
  return {
    ok: true,
    action: 'install',
    ...headingOf(plan),
    id: candidate.kind === 'proposal' ? candidate.id : lessonIdOf(candidate),
    path: decision.path ?? join(store.paths.state, lessonJournal.name),
    paths: [...lessons.flatMap(({ targets }) => targets), ...(plan.changes ?? [])].map(({ path }) => path),
    risk: decision.risk,
    notices,
    ...(candidate.kind === 'proposal' && { applied: candidate.title }),
  };
}

export function planInstall(store: Store, workspace: Workspace, stored: Candidate, choice: InstallChoice): Plan {
  if (stored.kind === 'proposal') return planProposal(store, workspace, stored, choice);
  const lesson = lessonFor(store, workspace, stored, choice);
  const subject: Candidate = { ...withText(store, stored, lesson, workspace.host.now()), status: 'installed' };
  const installed = stored.status !== 'installed' && sharedOf(stored) && getLesson(store, lesson.id);
  const notices = [
    lesson.scope === 'global' &&
      stored.scope === 'project' &&
      checksOf(lesson).some(({ require }) => require) &&
      'Its check holds in every project, also in those that lack the required command, unless it is installed for its own project.',
    installed &&
      isEditedHere(store, installed) &&
      'You have edited this lesson. This version replaces your edit, as the diff shows.',
  ].filter((notice) => typeof notice === 'string');
  return { action: 'install', subject, lessons: [lesson], candidates: [subject], notices };
}

/** The lesson that a candidate would become. */
export function lessonFor(store: Store, workspace: Workspace, candidate: Candidate, choice: InstallChoice): Lesson {
  const known = getLesson(store, lessonIdOf(candidate));
  const previous = known?.status === 'deleted' ? undefined : known;
  const shared = candidate.status === 'installed' ? undefined : sharedOf(candidate);
  const usual = previous && !shared ? previous : usualPlace(candidate);
  const { form = usual.form, scope = choice.project && usual.scope === 'global' ? 'private' : usual.scope } = choice;
  if (!FORM_NAMES.includes(form) || !SCOPES.includes(scope))
    throw new UsageError(
      `The form must be one of ${FORM_NAMES.join(', ')}, and the scope one of ${SCOPES.join(', ')}.`,
    );
  const kept = previous?.form === form && previous.scope === scope ? previous.agents : undefined;
  const now = new Date(workspace.host.now()).toISOString();
  const lesson: Lesson = {
    v: 1,
    id: lessonIdOf(candidate),
    revision: 1,
    installed: now,
    updated: now,
    pinned: false,
    targets: [],
    memory: candidate.memory,
    files: fetchedFiles(candidate),
    ...projectOf(workspace, candidate, choice.project),
    ...(previous && withLessonText(previous, candidate)),
    ...(shared && { memory: candidate.memory, files: fetchedFiles(candidate) }),
    ...((choice.project || shared) && projectOf(workspace, candidate, choice.project)),
    ...textFieldsOf(candidate),
    category: candidate.category,
    ...(candidate.mistakes && { mistakes: candidate.mistakes }),
    status: 'active',
    form,
    scope,
    agents: FORMS[form].place ? (choice.agents ?? kept ?? defaultTargets(workspace, { form, scope })) : [],
  };
  // An agent's folder for that "project" is its folder for all projects.
  if (scope !== 'global' && FORMS[form].place && lesson.project_path === workspace.host.home)
    throw new UsageError('Your home folder is no project. Name one with --project, or choose --scope global.');
  const edited = editedLesson(lesson, checkEdits(choice.edits === undefined ? {} : choice.edits));
  const checks =
    choice.project && scope !== 'global' ? limitToPackage(checksOf(edited), choice.project, workspace) : [];
  return checks.some((check) => check.package) ? { ...edited, check: checks.length > 1 ? checks : checks[0] } : edited;
}

function projectOf(workspace: Workspace, { source }: Candidate, folder?: string): ProjectFields {
  const projects = knownProjects(workspace.paths);
  const path = folder ? resolve(folder) : source.project;
  const id = !folder && source.project_id ? projects.idOf({ id: source.project_id, path }) : projectAt(workspace, path);
  // A worktree may be gone tomorrow, or be gone already.
  const [clone] = clonesOf(projects, id);
  const top = projects.pinned(path)?.value ?? findOwnRepository(path, workspace.host.home)?.mainRoot;
  return { project_id: id, project_path: top ?? (existsSync(path) ? path : (clone ?? path)) };
}

/** No session may have been read there, and its remote may change before the next pass, so record the project now. */
function learnFolder(store: Store, { host }: Workspace, path: string): void {
  const found = findOwnRepository(path, host.home);
  const seen = { ...identifyProject(path, host.home), repository: found && { ...found, commit: '' }, companions: [] };
  saveFoldersSeen(store, [seen], host.home);
}

/** The first paragraph of prose, on one line. Empty if code comes first. */
function openingOf(body: string): string {
  const [prose = ''] = body.split(/```|~~~/);
  const [first = ''] = prose
    .replace(/^#+ .*/gm, '')
    .trim()
    .split(/\n\s*\n/);
  return head(first.trim().replace(/\s+/g, ' '), DESCRIPTION_CHARS);
}
