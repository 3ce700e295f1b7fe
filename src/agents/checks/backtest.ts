// Tries checks on the user's own history, with the code that the hooks use.
import type { Lesson } from '../../../state/generated/lesson.js';
import { type Check, checksOf, describeCheck, noDebts, STOP } from '../../core/check.js';
import type { Workspace } from '../../core/workspace.js';
import { admittedProject, exclusionsOf, knownProjects } from '../../read/project/known.js';
import { partitionOf } from '../../read/project/projects.js';
import { listActions, oldestKept, type PastAction } from '../../store/actions.js';
import type { Store } from '../../store/store.js';
import { ends, excerpt, plural } from '../../text/cut.js';
import { runsOf } from '../../text/shell/runs.js';
import { isRequired, Referee, type Rule, wordsOf } from './referee.js';
import { type Base, Sites } from './sites.js';

type Setting = Pick<Workspace, 'host' | 'paths' | 'config'>;

export interface Example {
  /** For an edit, the files. */
  command: string;
  time: string | null;
  session_id: string;
  agent: string;
}

export interface Fired {
  /** Tool calls and stops. */
  fired: number;
  /** The sessions in which it fired. */
  sessions: number;
  /** The latest first. */
  examples: Example[];
}

export interface CheckTrial extends Fired {
  check: Check;
  /** What it does, and what it would have done, in a sentence each. */
  words: string;
  summary: string;
  /** The calls or stops that it applied to. For `forbid`, this equals `fired`. */
  occasions: number;
  /** How many projects it fires in although its required command was never run there. */
  unknown_in: number;
  /** Why it may be a nuisance. */
  warning: string | null;
}

export interface Backtest extends Fired {
  checks: CheckTrial[];
}

interface Tally {
  rule: Rule;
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

export function trialsOf(store: Store, setting: Setting, lesson: Lesson): CheckTrial[] {
  return backtest(store, setting, checksOf(lesson), partitionOf(knownProjects(setting.paths), lesson)).checks;
}

/** `project` is the id of the project that the checks are limited to, or '' for all. */
export function backtest(
  store: Store,
  setting: Setting,
  checks: Check[],
  project: string,
  maxExamples: number = MAX_EXAMPLES,
): Backtest {
  const tallies = checks.map(
    (check): Tally => ({ rule: { check, project }, hits: [], occasions: 0, sessions: 0, knownIn: new Set() }),
  );
  const sites = new Sites(setting.host.home, (folder) => admittedProject(setting, folder));
  for (const actions of checks.length > 0 ? sessionsOf(store, setting, wordsOf(checks)) : []) {
    const folders = new Map(actions.map((action) => [action.project.path, action.project]));
    const bases = [...folders.values()].map((each) => ({ folder: each.path, project: each.id }));
    for (const tally of tallies) {
      tally.sessions += Number(!project || bases.some((base) => base.project === project));
      replay(tally, actions, bases, sites);
    }
  }
  const trials = tallies.map((tally): CheckTrial => {
    const { check } = tally.rule;
    const fired = count(tally.hits, maxExamples);
    const strangers = new Set(tally.hits.map(({ project }) => project.id).filter((id) => !tally.knownIn.has(id)));
    const unknownIn = check.require ? strangers.size : 0;
    const told = {
      words: describeCheck(check),
      summary: summarise(tally, fired),
      warning: warn(tally, fired, unknownIn),
    };
    return { check, ...told, ...fired, occasions: tally.occasions, unknown_in: unknownIn };
  });
  return { ...count([...new Set(tallies.flatMap(({ hits }) => hits))], maxExamples), checks: trials };
}

function* sessionsOf(store: Store, setting: Setting, words: string[]): Generator<PastAction[]> {
  // An exclusion may be newer than the last pass.
  const exclusions = exclusionsOf(setting);
  const projects = knownProjects(setting.paths);
  let session: PastAction[] = [];
  for (const action of listActions(store, oldestKept(store, setting.host.now()), words)) {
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

function replay(tally: Tally, actions: PastAction[], bases: Base[], sites: Sites): void {
  const debts = noDebts();
  const { require } = tally.rule.check;
  const referee = new Referee([tally.rule], debts, sites);
  let hasEdited = false;
  for (const action of actions) {
    if (action.kind === 'call') {
      const [occasion] = referee.before(action, bases);
      tally.occasions += Number(occasion !== undefined);
      if (occasion?.isBroken) tally.hits.push(action);
      referee.after(action, bases, () => action.failed);
      hasEdited ||= debts.turn.size > 0;
      if (
        require &&
        !tally.knownIn.has(action.project.id) &&
        runsOf(action.command ?? '').some((run) => isRequired(require, run))
      )
        tally.knownIn.add(action.project.id);
      continue;
    }
    if (action.kind === 'stop' && hasEdited) {
      tally.occasions += 1;
      if (referee.atStop(action.cwd, bases).length > 0) tally.hits.push(action);
    }
    debts.turn.clear();
    hasEdited = false;
  }
}

function count(hits: PastAction[], maxExamples: number): Fired {
  const latest = hits.toReversed().sort((a, b) => (b.time ?? '').localeCompare(a.time ?? ''));
  const examples = latest.slice(0, maxExamples).map(({ command, files, time, session, agent }) => ({
    command: excerpt(command ?? (files ? `edit ${files.join(', ')}` : '(end of turn)'), EXAMPLE_CHARS, ends),
    time,
    session_id: session,
    agent,
  }));
  return { fired: hits.length, sessions: new Set(hits.map(sessionKey)).size, examples };
}

function summarise(
  { rule: { check, project }, occasions, sessions }: Tally,
  { fired, sessions: firedIn }: Fired,
): string {
  if (sessions === 0) return `No session ${project ? 'of its project ' : ''}has been read yet to try it on.`;
  const things = check.forbid_edit
    ? plural(occasions, 'edit')
    : check.before === STOP
      ? `${plural(occasions, 'turn')} with edits`
      : `${plural(occasions, 'run')} of \`${check.forbid ?? check.before}\``;
  const where = `${firedIn} of your ${plural(sessions, 'session')}`;
  const verb = check.action === 'warn' ? 'warned of' : check.before === STOP ? 'sent back' : 'stopped';
  if (occasions === 0) return `It would have ${verb} nothing in your ${plural(sessions, 'session')}.`;
  if (check.forbid) return `It would have ${verb} ${things}, in ${where}.`;
  return `It would have ${verb} ${fired || 'none'} of your ${things}${fired ? `, in ${plural(firedIn, 'session')}` : ''}.`;
}

function warn(
  { rule: { check }, hits, occasions, sessions, knownIn }: Tally,
  fired: Fired,
  unknownIn: number,
): string | null {
  const isConstant =
    hits.length >= MIN_HITS_TO_WARN &&
    (check.forbid ? fired.sessions > MOST_SESSIONS * sessions : hits.length > NEARLY_ALWAYS * occasions);
  const warnings = [
    isConstant && 'It would fire nearly all the time. Make it narrower, or let it only warn.',
    unknownIn > 0 &&
      (knownIn.size > 0
        ? `It also fires in ${plural(unknownIn, 'project')} where \`${check.require}\` was never run. Limit it to one project.`
        : `\`${check.require}\` was never run in these sessions. Make sure that it is spelled as it is run.`),
  ];
  return warnings.filter(Boolean).join(' ') || null;
}

function sessionKey({ agent, session }: PastAction): string {
  return `${agent}\0${session}`;
}
