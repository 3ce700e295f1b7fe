// Enforces the checks, and words what the agent is told.
import { Referee, wordsOf } from '../agents/checks/referee.js';
import { type Base, Sites } from '../agents/checks/sites.js';
import { type Check, type CheckInForce, STOP } from '../core/check.js';
import type { HookAnswer, HookDialect, HookEvent } from '../core/hook.js';
import { logInjection, withDebts } from '../store/hook-state.js';
import { wrapContext } from './context.js';
import type { Setting } from './setting.js';

type Action = NonNullable<Check['action']>;

/** So that a command which cannot pass does not trap the agent. */
const MAX_SENT_BACK = 2;
const MAX_LESSONS_NAMED = 5;
const OPENINGS: Record<Action | typeof STOP, string> = {
  block: 'This call was not run, because it breaks a check that the user approved.',
  ask: 'This call breaks a check that the user approved.',
  warn: 'This call goes against a check that the user approved. It was let through.',
  stop: 'You have edited files, and a check that the user approved is not met yet.',
};

export function enforceChecks(
  setting: Setting,
  checks: CheckInForce[],
  { agent, dialect }: { agent: string; dialect: HookDialect },
  event: HookEvent,
): HookAnswer {
  const { kind, session, tool } = event;
  const bases = basesOf(event, checks);
  const { action, broken } = withDebts(setting.paths, agent, session, (debts) => {
    const referee = new Referee(checks, debts, new Sites(setting.host.home, setting.projectOf));
    const isDue = ({ check }: CheckInForce): boolean => kind === (check.action === 'warn' ? dialect.warns : 'before');
    const findBroken = (): CheckInForce[] => {
      if (!tool) return referee.atStop(event.cwd, bases);
      const occasions = checks.some(isDue) ? referee.before(tool, bases) : [];
      return occasions.flatMap(({ rule, isBroken }) => (isBroken && isDue(rule) ? rule : []));
    };
    let found = findBroken();
    if (dialect.unreported && found.some(({ check }) => check.require)) {
      const words = wordsOf(checks.map(({ check }) => check));
      for (const call of dialect.unreported(event))
        if (words.some((word) => call.command?.includes(word))) referee.after(call, bases, () => call.failed);
      found = findBroken();
    }
    if (tool && kind === 'after') referee.after(tool, bases, tool.hasFailed);
    const verdict = strongest(found, tool !== undefined && dialect.canAsk(event));
    if (tool) return verdict;
    // Once the limit is reached, let the agent stop, and tell the user.
    if (debts.sentBack >= MAX_SENT_BACK) verdict.action = 'warn';
    if (verdict.action === 'block') debts.sentBack += 1;
    else debts.turn.clear();
    return verdict;
  });
  if (broken.length === 0) return {};
  const time = new Date(setting.host.now()).toISOString();
  const lessons = [...new Set(broken.map(({ lesson }) => lesson.id))];
  logInjection(setting.paths, { v: 1, time, agent, session, event: action, lessons });
  return answer(action, broken, !tool);
}

function basesOf({ cwd, top }: HookEvent, checks: CheckInForce[]): Base[] {
  const folders = new Set([cwd, top ?? '', ...checks.map(({ folder }) => folder)]);
  return [...folders].filter(Boolean).map((folder) => ({ folder }));
}

function strongest(broken: CheckInForce[], canAsk: boolean): { action: Action; broken: CheckInForce[] } {
  const actionOf = ({ check: { action = 'block' } }: CheckInForce): Action =>
    action === 'ask' && !canAsk ? 'block' : action;
  const action = (['block', 'ask'] as const).find((each) => broken.some((rule) => actionOf(rule) === each)) ?? 'warn';
  return { action, broken: broken.filter((rule) => actionOf(rule) === action) };
}

function answer(action: Action, broken: CheckInForce[], isStop: boolean): HookAnswer {
  const named = broken.slice(0, MAX_LESSONS_NAMED);
  const notice = named.map(({ lesson, check }) => `skillmine, ${lesson.name}: ${faultOf(check)}`).join('\n');
  if (isStop && action === 'warn') return { notice };
  const lessons = new Set(named.map(({ lesson }) => lesson.text));
  const remedies = named.map(({ check }) => `${faultOf(check)} ${remedyOf(check)}`);
  const told = wrapContext([OPENINGS[isStop ? STOP : action], ...remedies, ...lessons].join('\n\n'));
  // The user reads this question. In a headless run the model does, so it includes the lesson.
  if (action === 'ask') return { ask: [notice, ...lessons].join('\n\n') };
  return action === 'block' ? { block: told } : { context: told, notice };
}

function faultOf({ forbid, forbid_edit: files, require }: Check): string {
  if (files) return `Files that match \`${files}\` are not to be edited.`;
  return forbid ? `\`${forbid}\` is not to be run.` : `\`${require}\` has not passed since the last edit.`;
}

function remedyOf({ require, before }: Check): string {
  if (!require)
    return 'Do what the lesson below says instead, and do not look for a way around. If there is no other way, ask the user.';
  const then = before === STOP ? 'then finish' : `then run \`${before}\``;
  return `Run \`${require}\`, mend what it finds until it passes, and ${then}. If you cannot make it pass, ask the user.`;
}
