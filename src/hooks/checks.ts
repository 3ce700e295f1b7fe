// Enforces the checks, and words what the agent is told.

import { resolve } from 'node:path';
import { runInThisContext } from 'node:vm';
import { Progress } from '../agents/checks/progress.js';
import { Referee, signsOf } from '../agents/checks/referee.js';
import { Trees } from '../agents/checks/trees.js';
import { renderBrief } from '../agents/forms/memory.js';
import type { ToolUse } from '../core/action.js';
import { type Check, type CheckInForce, STOP } from '../core/check.js';
import type { HookAnswer, HookEvent } from '../core/hook.js';
import { readText } from '../core/system/files.js';
import { checksInForce } from '../store/checks.js';
import { withCheckNotes } from '../store/hook-state.js';
import { withoutContext, wrapContext } from '../text/context.js';
import { type HookCall, logUse } from './setting.js';

type Action = NonNullable<Check['action']>;

interface Ruling {
  action: Action;
  broken: CheckInForce[];
}

/** So that a command which cannot pass does not trap the agent. */
const MAX_SENT_BACK = 2;
const MAX_LESSONS_NAMED = 5;
const MAX_LESSON_CHARS = 1500;
const TIME_LIMIT_MS = 700;
const OPENINGS: Record<Action | typeof STOP, string> = {
  block: 'This call was not run, because it breaks a check that the user approved.',
  ask: 'This call breaks a check that the user approved.',
  warn: 'This call goes against a check that the user approved. It was let through.',
  stop: 'You have edited files, and a check that the user approved is not met yet.',
};

export function enforceChecks(call: HookCall): HookAnswer {
  const { paths, agent, event } = call;
  const { kind, session, cwd, top } = event;
  if (kind === 'prompt') {
    // No checks are read here, so that a prompt does not pay for them.
    withCheckNotes(paths, agent, session, (notes) => notePrompt(new Progress(notes), event));
    return {};
  }
  const checks = checksInForce(paths);
  if (checks.length === 0) return {};
  const folders = [...new Set([cwd, top, ...checks.map(({ folder }) => folder)])].flatMap((folder) =>
    folder ? { folder } : [],
  );
  const { action, broken } = withCheckNotes(paths, agent, session, (notes) => {
    const progress = new Progress(notes);
    const referee = new Referee(checks, progress, new Trees(call, call.projectOf), folders);
    return withinTimeLimit(() => rule(referee, progress, call));
  });
  if (broken.length === 0) return {};
  logUse(call, action, [...new Set(broken.map(({ lesson }) => lesson.id))]);
  return answer(action, broken, kind === 'stop');
}

/** Throws if the work takes too long, whatever it is busy with. The tool then runs, as after any fault of the hook. */
function withinTimeLimit<T>(work: () => T): T {
  Object.assign(globalThis, { limitedWork: work });
  return runInThisContext('limitedWork()', { timeout: TIME_LIMIT_MS });
}

function notePrompt(progress: Progress, { notified, text }: HookEvent): void {
  for (const { id, failed } of notified ?? []) progress.finish(id, () => failed);
  if (!notified && withoutContext(text ?? '').trim()) progress.note({ kind: 'new turn' });
}

function rule(referee: Referee<CheckInForce>, progress: Progress, call: HookCall): Ruling {
  const { dialect, event } = call;
  const { kind, tool } = event;
  if (event.isWaiting) return { action: 'warn', broken: [] };
  const ruling = strongest(findBroken(referee, progress, call), tool !== undefined && dialect.canAsk(event));
  if (!tool) {
    // Once the limit is reached, let the agent stop, and tell the user.
    if (progress.timesSentBack() >= MAX_SENT_BACK) ruling.action = 'warn';
    if (ruling.broken.length > 0) progress.note({ kind: ruling.action === 'block' ? 'sent back' : 'stopped' });
  } else if (kind === 'before') {
    if (ruling.action !== 'block') referee.start(tool.id, tool);
  } else if (tool.task === undefined) referee.finish(tool.id, tool, tool.hasFailed);
  else if (tool.task) {
    const id = tool.id || tool.task;
    if (!progress.startOf(id)) referee.start(id, tool);
    progress.note({ kind: 'backgrounded', call: id, task: tool.task });
  }
  return ruling;
}

function findBroken(referee: Referee<CheckInForce>, progress: Progress, { dialect, event }: HookCall): CheckInForce[] {
  const { kind, tool } = event;
  const isDue = ({ check }: CheckInForce): boolean => kind === (check.action === 'warn' ? dialect.warns : 'before');
  const use = tool && kind === 'before' ? withOldTexts(tool) : tool;
  const find = (): CheckInForce[] =>
    use
      ? referee.judge(use).flatMap(({ rule, isBroken }) => (isBroken && isDue(rule) ? rule : []))
      : referee.atStop(event.cwd, event.running);
  const found = find();
  const unmet = found.flatMap(({ check }) => (check.require ? check : []));
  if (unmet.length === 0) return found;
  // Before blocking, look for a pass that no event has reported.
  const words = signsOf(unmet);
  for (const call of dialect.unreported?.(event) ?? []) {
    const isOfUse = progress.startOf(call.id) || words.some((word) => call.command?.includes(word));
    if (isOfUse && !progress.hasFinished(call.id)) referee.finish(call.id, call, () => call.failed);
  }
  return find();
}

/** A tool that writes a whole file takes out what the file holds now. */
function withOldTexts(use: ToolUse): ToolUse {
  const texts = use.texts?.map((edit) => ({ ...edit, removed: edit.removed ?? readText(resolve(use.cwd, edit.file)) }));
  return { ...use, texts };
}

function strongest(broken: CheckInForce[], canAsk: boolean): Ruling {
  const actionOf = ({ check: { action = 'block' } }: CheckInForce): Action =>
    action === 'ask' && !canAsk ? 'block' : action;
  const action = (['block', 'ask'] as const).find((each) => broken.some((rule) => actionOf(rule) === each)) ?? 'warn';
  return { action, broken: broken.filter((rule) => actionOf(rule) === action) };
}

function answer(action: Action, broken: CheckInForce[], isStop: boolean): HookAnswer {
  const named = broken.slice(0, MAX_LESSONS_NAMED);
  const notice = named.map(({ lesson, check }) => `skillmine, ${lesson.name}: ${faultOf(check)}`).join('\n');
  if (isStop && action === 'warn') return { notice };
  const lessons = new Set(named.map(({ lesson }) => renderBrief(lesson, MAX_LESSON_CHARS)));
  const remedies = named.map(({ check }) => `${faultOf(check)} ${remedyOf(check)}`);
  const told = wrapContext([OPENINGS[isStop ? STOP : action], ...remedies, ...lessons].join('\n\n'));
  // The user reads this question. In a headless run the model does, so it includes the lesson.
  if (action === 'ask') return { ask: [notice, ...lessons].join('\n\n') };
  return action === 'block' ? { block: told } : { context: told, notice };
}

function faultOf({ forbid, forbid_edit: files, forbid_text: text, require }: Check): string {
  if (text) return `The text \`${text}\` is not to be added here.`;
  if (files) return `Files that match \`${files}\` are not to be edited.`;
  return forbid ? `\`${forbid}\` is not to be run.` : `\`${require}\` has not passed since the last edit.`;
}

function remedyOf({ require, before }: Check): string {
  if (!require)
    return 'Do what the lesson below says instead, and do not look for a way around. If there is no other way, ask the user.';
  const then = before === STOP ? 'then finish' : `then run \`${before}\``;
  return `Run \`${require}\`, wait for it to end, mend what it finds until it passes, and ${then}. If you cannot make it pass, ask the user.`;
}
