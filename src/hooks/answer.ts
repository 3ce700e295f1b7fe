// Answers each hook event.

import type { HookAnswer, HookDialect, HookEvent } from '../core/hook.js';
import { countPending, hasSession, nudgeReader, withSession } from '../store/hook-state.js';
import { withoutContext, wrapContext } from '../text/context.js';
import { plural } from '../text/cut.js';
import { enforceChecks } from './checks.js';
import { guardReply } from './guard.js';
import { explainError } from './mistakes.js';
import { bringRules } from './private-rules.js';
import { findFitting, recall } from './recall.js';
import { type HookCall, logUse, readInForce, type Setting } from './setting.js';
import { skillsCalledIn, skillsLoadedIn } from './skill-limits.js';

export function answerHook(setting: Setting, agent: string, dialect: HookDialect, event: HookEvent): HookAnswer {
  const call = { ...setting, agent, dialect, event };
  const { paths } = setting;
  const { kind, session } = event;
  if (setting.projectOf(event.cwd) === null) return {};
  if (kind === 'compacted' && hasSession(paths, agent, session))
    withSession(paths, agent, session, ({ given }) => given.splice(0));
  if (kind === 'start' || kind === 'compacted') return answerStart(call);
  if (kind === 'stop') nudgeReader(paths);
  if (kind === 'after') return answerResult(call);
  const checked = kind === 'reply' || event.isCutShort ? {} : enforceChecks(call);
  if (kind === 'prompt') return event.notified ? {} : answerPrompt(call);
  if (event.tool) return checked;
  const guarded = guardReply(call);
  return { block: joinLines(checked.block, guarded.block), notice: joinLines(checked.notice, guarded.notice) };
}

function answerResult(call: HookCall): HookAnswer {
  const checked = call.event.tool && !call.event.isCutShort ? enforceChecks(call) : {};
  return { ...checked, context: joinLines(checked.context, explainError(call)) };
}

/** Some agents do not pass this answer to the model. There the private rules come with the next prompt. */
function answerStart(call: HookCall): HookAnswer {
  const { dialect, event } = call;
  const isHeard = !dialect.isDeafAtStart && (event.kind === 'start' || event.name === 'SessionStart');
  if (event.kind === 'compacted' && !isHeard) return {};
  const pending = event.kind === 'start' ? mentionPending(call) : {};
  const rules = readInForce(call, (inForce) => inForce.privateRules());
  const context = bringRules(call, isHeard ? event.session : '', rules);
  return { ...pending, context: joinLines(context, pending.context) };
}

/** Gives only the number of pending candidates, so that no unapproved text reaches the model. */
function mentionPending({ paths }: Setting): HookAnswer {
  const count = countPending(paths);
  if (count === 0) return {};
  const notice = `skillmine has ${plural(count, 'pending candidate')} to review: run "skillmine review".`;
  return { notice, context: wrapContext(`${notice} That is for the user to do. Do not decide on any yourself.`) };
}

function answerPrompt(call: HookCall): HookAnswer {
  const { paths, config, agent, event } = call;
  const prompt = withoutContext(event.text ?? '');
  if (!prompt.trim()) return {};
  const tokens = config.recall_tokens;
  const { fitting, rules } =
    readInForce(call, (inForce) => ({
      fitting: tokens > 0 ? findFitting(inForce, prompt) : [],
      rules: event.session ? inForce.privateRules() : [],
    })) ?? {};
  const context = bringRules(call, event.session, rules);
  const called = skillsCalledIn(prompt);
  if (!fitting || (fitting.length + called.length === 0 && !hasSession(paths, agent, event.session)))
    return { context };
  const recalled = withSession(paths, agent, event.session, (session) => {
    const skills = (): string[] => [...session.skills, ...skillsLoadedIn(event.transcript)];
    const { lessons, context, named } = recall(fitting, prompt, { tokens, given: session.given, skills });
    const ids = lessons.map(({ lesson }) => lesson.id);
    session.given.push(...ids);
    session.skills = [...new Set([...session.skills, ...named, ...called])];
    session.streak = 0;
    session.breaches = [];
    return { ids, context };
  });
  logUse(call, 'recall', recalled?.ids);
  return { context: joinLines(context, recalled?.context) };
}

function joinLines(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join('\n');
}
