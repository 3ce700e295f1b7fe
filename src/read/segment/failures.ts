// Notes each failed call of a task, and what passed next.
import type { Failure } from '../../core/moment.js';
import { attemptsIn, findRetry, isChanged, lineOf, type Retry, suspectsOf } from '../../text/failure/attempt.js';
import { isFinding } from '../../text/failure/output.js';
import type { OpenCall, OpenFailure, OpenTask } from './state.js';

const MAX_OPEN = 4;
/** After this many other calls, a pass is no longer taken for the answer to a failure. */
const MAX_CALLS_TO_FIX = 16;
const MAX_FAILURES = 60;
const PREPARES = /build|compile|generate/;

export function noteFailure(task: OpenTask, call: OpenCall, failure: Failure, output: string): void {
  const isCheck = call.command !== '' && suspectsOf(failure).some(({ kind }) => kind === 'check');
  if (!failure.tool && isFinding(output, isCheck)) {
    // The command got as far as the work, so whatever kept it from running is mended.
    notePass(
      task,
      call.text,
      awaiting(task, call).filter((open) => open.failure.kind !== 'finding'),
    );
    failure.kind = 'finding';
  } else keep(task, failure);
  if (failure.kind === 'edit') return;
  const open = { failure, seenAt: task.tally.toolCalls, acts: call.command !== '', edited: false, between: [] };
  task.unfixed = [...task.unfixed, open].slice(-MAX_OPEN);
}

/** The failures that a call may mend. One that only looks around can mend only another such. */
export function awaiting(task: OpenTask, call: OpenCall): OpenFailure[] {
  task.unfixed = task.unfixed.filter(({ seenAt }) => task.tally.toolCalls - seenAt <= MAX_CALLS_TO_FIX);
  // A call that was made before the failure was seen, and ran beside it, mends nothing.
  return task.unfixed.filter(
    ({ failure, seenAt, acts }) => seenAt < call.ordinal && failure.tool === call.tool && (call.command || !acts),
  );
}

export function notePass(task: OpenTask, line: string, failures: OpenFailure[]): void {
  for (const open of failures) {
    const retry = findRetry(open.failure, line);
    const before = (retry?.before ?? attemptsIn(line)).filter(
      ({ kind, job }) => kind !== 'look' && (kind !== 'check' || PREPARES.test(job)),
    );
    open.between = [...open.between, ...before.map(lineOf)].slice(0, 2);
    if (!retry) continue;
    task.unfixed = task.unfixed.filter((each) => each !== open);
    if (open.failure.kind !== 'hidden') task.tally.mendedErrors += 1;
    const settled = { ...open.failure, ...outcomeOf(open, retry) };
    if (settled.kind !== 'finding')
      task.failures = task.failures.map((each) => (each.call === settled.call ? settled : each));
    // Findings are ordinary work, unless the very same check passed once it was set up differently.
    else if (isSetUp(settled, retry)) keep(task, settled);
  }
}

function outcomeOf({ edited, between }: OpenFailure, retry: Retry): Pick<Failure, 'fix' | 'passed'> {
  // After an edit, nobody can say what made it pass.
  if (edited) return isChanged(retry) ? {} : { passed: 'edited' };
  if (isChanged(retry)) return { fix: lineOf(retry.to) };
  if (between.length === 0) return { passed: 'retried' };
  return between.length === 1 ? { fix: `${between[0]} && ${retry.to.words.join(' ')}` } : {};
}

/** The check lost nothing. A pass after `git stash` or the like was of other code. */
function isSetUp({ fix }: Failure, { from, to, removed }: Retry): boolean {
  return fix !== undefined && !fix.startsWith('git ') && removed.length === 0 && from.job === to.job;
}

function keep(task: OpenTask, failure: Failure): void {
  task.failures = [...task.failures, failure].slice(-MAX_FAILURES);
}
