// Lists what the agent keeps getting wrong, for every surface, and counts whether a lesson has stopped it.

import type { Lesson } from '../../../state/generated/lesson.js';
import { type Written, writtenAt } from '../../agents/instructions/written.js';
import type { Place } from '../../core/moment.js';
import { countSessions, sessionKey } from '../../core/session-key.js';
import type { Workspace } from '../../core/workspace.js';
import { costliestFirst, MIN_SESSIONS, narrowedTo } from '../../find/mistakes/group.js';
import { causesIn, coverOfMistake, isDismissed, mistakesOf } from '../../mine/mistakes.js';
import { knownProjects } from '../../read/project/known.js';
import { partitionOf } from '../../read/project/projects.js';
import { listActions, listFirings } from '../../store/actions.js';
import { listFailures, spanOfTasks } from '../../store/failures.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';
import { attemptsIn } from '../../text/failure/attempt.js';
import { keysOf } from '../../text/failure/keys.js';
import { createRedactor } from '../../text/redact/redact.js';
import { describeListed, isWithin, LISTED, type Listed, periodsOf, type RepeatFilter } from './repeats.js';
import { perSession } from './sessions.js';
import { MIN_EXPECTED, MIN_SESSIONS as MIN_TO_JUDGE, type Verdict } from './verdict.js';

/** A mistake as the user sees it. */
export interface ListedMistake extends Listed {
  error: string;
  command: string;
  /** The calls that it wasted. */
  times: number;
  /** What usually passed next, how often, and what is different about it. */
  fix: string | null;
  fix_times: number;
  fix_change: string | null;
  /** A hook or the like refused the call, so the lesson is not to try. */
  safeguard: boolean;
  /** False where a lesson would have nothing to say. These come last. */
  mendable: boolean;
  caused_by: Written | null;
  /** Every failure, oldest first. */
  evidence: {
    command: string;
    error: string;
    fix: string | null;
    time: string | null;
    agent: string;
    session_id: string;
  }[];
}

/** Those that wasted the most calls first. */
export function listMistakes(store: Store, workspace: Workspace, filter: RepeatFilter = {}): ListedMistake[] {
  const redact = createRedactor(workspace.config);
  const [causeOf, counts] = [causesIn(store, workspace), isWithin(workspace, filter)];
  const [first, last] = spanOfTasks(store, filter.since);
  return mistakesOf(store, workspace)
    .flatMap((whole) => narrowedTo(whole, whole.failures.filter(counts)) ?? [])
    .filter(
      (each) =>
        each.sessions >= MIN_SESSIONS && (filter.id ? each.id === filter.id : filter.all || !isDismissed(store, each)),
    )
    .sort(costliestFirst)
    .slice(0, filter.all ? undefined : LISTED)
    .map((mistake) => {
      const { id, failures, fix, isSafeguard } = mistake;
      const [error, command] = [redact(mistake.error), redact(mistake.command)];
      const span = [first, last, failures.at(-1)?.time ?? null].toSorted().flatMap((time) => (time ? { time } : []));
      return {
        id,
        error,
        command,
        label: `${command}: ${error}`,
        times: failures.length,
        ...describeListed(workspace, failures, coverOfMistake(store, mistake), periodsOf(span)),
        fix: fix && redact(fix.line),
        fix_times: fix?.times ?? 0,
        fix_change: fix && redact(fix.how),
        safeguard: isSafeguard,
        mendable: mistake.isMendable,
        caused_by: writtenAt(causeOf(mistake)),
        dismissed: isDismissed(store, mistake),
        evidence: failures.map(({ command, error, fix, time, agent, session }) => ({
          command: redact(command),
          error: redact(error),
          fix: fix ? redact(fix) : null,
          time,
          agent,
          session_id: session,
        })),
      };
    });
}

interface Rate {
  /** Those in which it could have happened, since they ran that command or its fix. */
  sessions: number;
  failed_in: number;
  times: number;
  /** Failed calls for each such session. */
  rate: number | null;
}

export interface MistakeEffect {
  mistake: { before: Rate; since: Rate; calls_saved: number };
  verdict: Verdict;
  reason: string;
}

/** `calls_saved` is an estimate: the earlier rate, less what still failed or was stopped by the check. */
export function mistakeEffect(store: Store, workspace: Workspace, lesson: Lesson, from: number): MistakeEffect {
  const projects = knownProjects(workspace.paths);
  const partition = partitionOf(projects, lesson);
  const counts = ({ project, time }: Pick<Place, 'project' | 'time'>): boolean =>
    Date.parse(time ?? '') >= from && (!partition || projects.idOf(project) === partition);
  const failures = [...listFailures(store)].filter(counts).flatMap((failure) => {
    const key = Object.values(keysOf(failure))
      .flat()
      .find(({ id }) => lesson.mistakes?.includes(id));
    return key
      ? { ...failure, jobs: [key.attempt, ...attemptsIn(failure.fix ?? '').slice(-1)].map(({ job }) => job) }
      : [];
  });
  const jobs = new Set(failures.flatMap(({ tool, jobs }) => (tool ? [] : jobs)));
  const isSince = ({ time }: { time: string | null }): boolean =>
    Date.parse(time ?? '') >= Date.parse(lesson.installed);
  const [before, since] = [new Set<string>(), new Set<string>()];
  for (const action of listActions(store, '', [...new Set([...jobs].map((job) => job.split(' ').at(-1) ?? ''))])) {
    const sessions = isSince(action) ? since : before;
    if (!counts(action) || sessions.has(sessionKey(action))) continue;
    // Calls of other tools are not on record, so for those every session of the same agent counts.
    const could =
      jobs.size > 0
        ? attemptsIn(action.command ?? '').some(({ job }) => jobs.has(job))
        : failures.some(({ agent }) => agent === action.agent);
    if (could) sessions.add(sessionKey(action));
  }
  const rateOf = (could: Set<string>, isAfter: boolean): Rate => {
    const failed = failures.filter((each) => isSince(each) === isAfter);
    const sessions = new Set([...could, ...failed.map(sessionKey)]).size;
    return {
      sessions,
      failed_in: countSessions(failed),
      times: failed.length,
      rate: perSession(failed.length, sessions),
    };
  };
  const [was, is] = [rateOf(before, false), rateOf(since, true)];
  const expected = (was.rate ?? 0) * is.sessions;
  const stopped = listFirings(store, lesson.id).filter(({ time }) => Date.parse(time) >= from).length;
  const saved = Math.max(0, Math.round(expected - is.times - stopped));
  const isEnough = is.sessions >= MIN_TO_JUDGE && expected >= MIN_EXPECTED;
  return {
    mistake: { before: was, since: is, calls_saved: saved },
    verdict: is.times > 0 ? 'still fails' : isEnough ? 'holding' : 'too early',
    reason:
      `It failed in ${was.failed_in} of the ${plural(was.sessions, 'session')} in which it could have before the install, ` +
      `and in ${is.failed_in} of ${is.sessions} since. By the earlier rate, that is about ${plural(saved, 'call')} saved.`,
  };
}
