// Tries checks on the user's own history, with the code that the hooks use.

import { existsSync } from 'node:fs';
import type { Lesson } from '../../../state/generated/lesson.js';
import { type Check, type CheckNote, checksOf, describeCheck, STOP } from '../../core/check.js';
import { sessionKey } from '../../core/session-key.js';
import type { Workspace } from '../../core/workspace.js';
import { exclusionsOf, knownProjects } from '../../read/project/known.js';
import { partitionOf } from '../../read/project/projects.js';
import { listActions, oldestKept, type PastAction } from '../../store/actions.js';
import type { Store } from '../../store/store.js';
import { ends, excerpt, plural } from '../../text/cut.js';
import { runsOf } from '../../text/shell/runs.js';
import { isRequired } from './commands.js';
import { withEditedTexts } from './edited-texts.js';
import { Progress } from './progress.js';
import { Referee, type Rule, signsOf } from './referee.js';
import { type SessionFolder, Trees } from './trees.js';

export interface Fired {
  /** Tool calls and stops. */
  fired: number;
  /** The sessions in which it fired. */
  sessions: number;
  /** The latest first. For an edit, `command` names the files. */
  examples: { command: string; time: string | null; session_id: string; agent: string; failed: boolean }[];
}

export interface CheckTrial extends Fired {
  check: Check;
  /** What it does, and what it would have done, in a sentence each. */
  words: string;
  summary: string;
  /** The calls or stops that it applied to. For `forbid` and `forbid_text`, this equals `fired`. */
  occasions: number;
  /** How many projects it fires in although its required command was never run there. */
  unknown_in: number;
  /** Why it may be a nuisance. */
  warning: string | null;
}

export interface Backtest extends Fired {
  checks: CheckTrial[];
}

interface Tally extends Rule {
  hits: PastAction[];
  occasions: number;
  /** The sessions that it applies to. */
  sessions: number;
  /** The projects in which the required command was run. */
  knownIn: Set<string>;
}

/** Stands for the folder of a transcript that names none. */
const UNNAMED_FOLDER = '/(unnamed)';
const MAX_EXAMPLES = 10;
const EXAMPLE_CHARS = 400;
/** Below this many hits, a share says little. */
const MIN_HITS_TO_WARN = 5;
const NEARLY_ALWAYS = 0.8;
const MOST_SESSIONS = 0.5;

export function trialsOf(store: Store, workspace: Workspace, lesson: Lesson): CheckTrial[] {
  return backtest(store, workspace, checksOf(lesson), partitionOf(knownProjects(workspace.paths), lesson)).checks;
}

/** `project` is the id of the project that the checks are limited to, or '' for all. */
export function backtest(
  store: Store,
  workspace: Workspace,
  checks: Check[],
  project: string,
  maxExamples = MAX_EXAMPLES,
): Backtest {
  const tallies = checks.map(
    (check): Tally => ({ check, project, hits: [], occasions: 0, sessions: 0, knownIn: new Set() }),
  );
  const trees = new Trees(workspace);
  const addTexts = withEditedTexts(workspace, checks);
  for (const stored of checks.length > 0 ? sessionsOf(store, workspace, signsOf(checks)) : []) {
    const actions = addTexts(stored);
    const projects = new Map(actions.map(({ project }) => [project.path, project.id]));
    const folders = [...projects].map(([folder, project]) => ({ folder, project }));
    for (const tally of tallies) {
      if (tally.check.forbid_text && !actions.some(({ file }) => existsSync(file))) continue;
      tally.sessions += Number(!project || folders.some((each) => each.project === project));
      replay(tally, actions, trees, folders);
    }
  }
  const trials = tallies.map((tally): CheckTrial => {
    const { check } = tally;
    const fired = count(tally.hits, maxExamples);
    const unknown = new Set(tally.hits.map(({ project }) => project.id).filter((id) => !tally.knownIn.has(id)));
    const unknownIn = check.require ? unknown.size : 0;
    const [words, summary, warning] = [describeCheck(check), summarise(tally, fired), warn(tally, fired, unknownIn)];
    return { check, words, summary, warning, ...fired, occasions: tally.occasions, unknown_in: unknownIn };
  });
  return { ...count([...new Set(tallies.flatMap(({ hits }) => hits))], maxExamples), checks: trials };
}

function* sessionsOf(store: Store, workspace: Workspace, words: string[]): Generator<PastAction[]> {
  // An exclusion may be newer than the last pass.
  const exclusions = exclusionsOf(workspace);
  const projects = knownProjects(workspace.paths);
  let session: PastAction[] = [];
  for (const action of listActions(store, oldestKept(store, workspace.host.now()), words)) {
    if (session[0] && sessionKey(session[0]) !== sessionKey(action)) {
      yield session;
      session = [];
    }
    const [cwd, path] = [action.cwd || UNNAMED_FOLDER, action.project.path || UNNAMED_FOLDER];
    if (!exclusions.coversAny(action))
      session.push({ ...action, cwd, project: { id: projects.idOf(action.project), path } });
  }
  if (session.length > 0) yield session;
}

function replay(tally: Tally, actions: PastAction[], trees: Trees, folders: SessionFolder[]): void {
  const { require, before, forbid_text: text } = tally.check;
  const notes: CheckNote[] = [];
  const referee = new Referee([tally], new Progress(notes), trees, folders);
  for (const [at, action] of actions.entries()) {
    if (action.kind === 'call') {
      const [occasion] = referee.judge(action);
      tally.occasions += Number(occasion !== undefined && (!text || occasion.isBroken));
      if (occasion?.isBroken) tally.hits.push(action);
      if (!require) continue;
      referee.start(String(at), action);
      referee.finish(String(at), action, () => action.failed);
      if (runsOf(action.command ?? '').some((run) => isRequired(require, run))) tally.knownIn.add(action.project.id);
    } else if (before === STOP) {
      if (action.kind === 'stop' && notes.some(({ kind }) => kind === 'edited')) {
        tally.occasions += 1;
        if (referee.atStop(action.cwd).length > 0) tally.hits.push(action);
      }
      notes.length = 0;
    }
  }
}

function count(hits: PastAction[], maxExamples: number): Fired {
  const latest = hits.toReversed().sort((a, b) => (b.time ?? '').localeCompare(a.time ?? ''));
  const examples = latest.slice(0, maxExamples).map(({ command, files, time, session, agent, failed }) => ({
    command: excerpt(command ?? (files ? `edit ${files.join(', ')}` : '(end of turn)'), EXAMPLE_CHARS, ends),
    time,
    session_id: session,
    agent,
    failed,
  }));
  return { fired: hits.length, sessions: new Set(hits.map(sessionKey)).size, examples };
}

function summarise({ check, project, occasions, sessions }: Tally, { fired, sessions: firedIn }: Fired): string {
  if (sessions === 0) return `No session ${project ? 'of its project ' : ''}has been read yet to try it on.`;
  const things =
    check.forbid_edit || check.forbid_text
      ? plural(occasions, 'edit')
      : check.before === STOP
        ? `${plural(occasions, 'turn')} with edits`
        : `${plural(occasions, 'run')} of \`${check.forbid ?? check.before}\``;
  const tried = `your ${plural(sessions, 'session')}${check.forbid_text ? ' whose transcripts still exist' : ''}`;
  const verb = check.action === 'warn' ? 'warned of' : check.before === STOP ? 'sent back' : 'stopped';
  if (occasions === 0) return `It would have ${verb} nothing in ${tried}.`;
  if (check.forbid || check.forbid_text) return `It would have ${verb} ${things}, in ${firedIn} of ${tried}.`;
  return `It would have ${verb} ${fired || 'none'} of your ${things}${fired ? `, in ${plural(firedIn, 'session')}` : ''}.`;
}

function warn({ check, hits, occasions, sessions, knownIn }: Tally, fired: Fired, unknownIn: number): string | null {
  const isConstant =
    hits.length >= MIN_HITS_TO_WARN &&
    (check.forbid || check.forbid_text
      ? fired.sessions > MOST_SESSIONS * sessions
      : hits.length > NEARLY_ALWAYS * occasions);
  const warnings = [
    isConstant && 'It would fire nearly all the time. Make it narrower, or let it only warn.',
    unknownIn > 0 &&
      (knownIn.size > 0
        ? `It also fires in ${plural(unknownIn, 'project')} where \`${check.require}\` was never run. Limit it to one project.`
        : `\`${check.require}\` was never run in these sessions. Make sure that it is spelled as it is run.`),
  ];
  return warnings.filter(Boolean).join(' ') || null;
}
