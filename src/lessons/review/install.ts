import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Lesson } from '../../../state/generated/lesson.js';
import { trialsOf } from '../../agents/checks/backtest.js';
import { limitToPackage } from '../../agents/checks/trees.js';
import { FORM_NAMES, FORMS, SCOPES } from '../../agents/forms/table.js';
import { defaultTargets } from '../../agents/instructions/places.js';
import type { Candidate } from '../../core/candidate.js';
import { textFieldsOf } from '../../core/candidate.js';
import { checksOf } from '../../core/check.js';
import { digest } from '../../core/digest.js';
import { isSystemError, SkillmineError, UsageError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { findOwnRepository, identifyProject } from '../../read/project/identify.js';
import { knownProjects, projectAt } from '../../read/project/known.js';
import { ConflictError } from '../../store/changes.js';
import { getLesson, lessonJournal } from '../../store/lessons.js';
import { saveFoldersSeen } from '../../store/projects.js';
import type { Store } from '../../store/store.js';
import { fetchedFiles } from './community.js';
import { decide, type PlannedFiles, previewFiles } from './decide.js';
import { checkEdits, editedLesson, withLessonText, withText } from './edits.js';
import type { InstallChoice, Installed, InstallOptions, InstallPreview } from './install-types.js';
import { findRisks } from './outputs.js';
import { applyProposal, previewProposal } from './proposal.js';
import { resolveCandidate } from './queue.js';
import { lessonIdOf, sharedOf } from './shared.js';

/** Exactly what `installCandidate` would write. It changes nothing. */
export function previewInstall(
  store: Store,
  workspace: Workspace,
  reference: string,
  choice: InstallChoice = {},
): InstallPreview {
  const stored = resolveCandidate(store, reference);
  if (stored.kind === 'proposal') return previewProposal(store, workspace, stored, choice);
  return previewLesson(store, workspace, lessonFor(store, workspace, stored, choice));
}

export function previewLesson(store: Store, workspace: Workspace, lesson: Lesson): InstallPreview {
  const { id, name, form, scope, agents = [] } = lesson;
  const findings = findRisks(lesson);
  let files: PlannedFiles = { outputs: [], removed: [], notices: [] };
  let problem: string | null = null;
  try {
    checkProject(lesson);
    files = previewFiles(store, workspace, 'install', [lesson]);
  } catch (error) {
    if (!(error instanceof SkillmineError) && !isSystemError(error)) throw error;
    problem = error.message;
  }
  const text = FORMS[form].render(lesson);
  const risk = [...new Set(findings.map((finding) => finding.label))];
  const seen = digest(JSON.stringify([form, scope, text, risk, files.outputs, files.removed, lesson.check]));
  const checks = trialsOf(store, workspace, lesson);
  return { id, name, form, scope, agents, text, ...files, checks, findings, risk, problem, digest: seen };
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

/** The candidate need not be stored yet. */
export function install(store: Store, workspace: Workspace, stored: Candidate, options: InstallOptions): Installed {
  return store.write(() => {
    if (stored.kind === 'proposal') return applyProposal(store, workspace, stored, options);
    const lesson = lessonFor(store, workspace, stored, options);
    checkProject(lesson);
    if (options.previewed && options.previewed !== previewLesson(store, workspace, lesson).digest)
      throw new ConflictError('The candidate has changed since it was shown. Look at it again.');
    const candidate: Candidate = { ...withText(store, stored, lesson, workspace.host.now()), status: 'installed' };
    const { comment, acknowledgeRisk } = options;
    const records = { subject: candidate, lessons: [lesson], candidates: [candidate] };
    const { decision, lessons, notices } = decide(store, workspace, {
      action: 'install',
      ...records,
      comment,
      acknowledgeRisk,
    });
    const { id, name, form, scope } = lesson;
    if (scope === 'global' && stored.scope === 'project' && checksOf(lesson).some(({ require }) => require))
      notices.push(
        'Its check now holds in every project, also in those that lack the required command. To limit it, undo this and install it for its project.',
      );
    if (options.project) learnFolder(store, workspace, lesson.project_path);
    const paths = lessons.flatMap(({ targets }) => targets.map((target) => target.path));
    const path = decision.path ?? join(store.paths.state, lessonJournal.name);
    return { ok: true, action: 'install', name, path, risk: decision.risk, id, form, scope, paths, notices };
  });
}

/** The lesson that a candidate would become. */
export function lessonFor(store: Store, workspace: Workspace, candidate: Candidate, choice: InstallChoice): Lesson {
  const known = getLesson(store, lessonIdOf(candidate));
  const previous = known?.status === 'deleted' ? undefined : known;
  const shared = candidate.status === 'installed' ? undefined : sharedOf(candidate);
  const usual = shared ?? previous;
  const form = choice.form ?? usual?.form ?? 'skill';
  const scope = choice.scope ?? (choice.project && usual?.scope !== 'private' ? 'project' : usual?.scope) ?? 'global';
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
    status: 'active',
    form,
    scope,
    agents: FORMS[form].place ? (choice.agents ?? kept ?? defaultTargets(workspace, { form, scope })) : [],
  };
  const edited = editedLesson(lesson, checkEdits(choice.edits === undefined ? {} : choice.edits));
  const checks =
    choice.project && scope !== 'global' ? limitToPackage(checksOf(edited), choice.project, workspace) : [];
  return checks.some((check) => check.package) ? { ...edited, check: checks.length > 1 ? checks : checks[0] } : edited;
}

function projectOf(
  workspace: Workspace,
  { source }: Candidate,
  folder?: string,
): Pick<Lesson, 'project_id' | 'project_path'> {
  const projects = knownProjects(workspace.paths);
  const path = folder ? resolve(folder) : source.project;
  const id = !folder && source.project_id ? projects.idOf({ id: source.project_id, path }) : projectAt(workspace, path);
  // A worktree may be gone tomorrow, or be gone already.
  const clone = projects.aliasesOf(id, 'folder').find(({ main, value }) => main && existsSync(value))?.value;
  const top = projects.pinned(path)?.value ?? findOwnRepository(path, workspace.host.home)?.mainRoot;
  return { project_id: id, project_path: top ?? (existsSync(path) ? path : (clone ?? path)) };
}

function checkProject({ scope, project_id: project }: Lesson): void {
  if (scope !== 'global' && !project)
    throw new SkillmineError(
      'This lesson came from no project. Install it with --scope global, or name a folder with --project.',
    );
}

/**
 * Records the folder as a project now: no session may have been read there, and its remote may change before the next
 * pass.
 */
function learnFolder(store: Store, { host }: Workspace, path: string): void {
  const found = findOwnRepository(path, host.home);
  saveFoldersSeen(
    store,
    [{ ...identifyProject(path, host.home), repository: found && { ...found, commit: '' }, companions: [] }],
    host.home,
  );
}
