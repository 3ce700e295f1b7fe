// Answers each hook event.

import type { Injection } from '../../state/generated/injection.js';
import type { Lesson } from '../../state/generated/lesson.js';
import type { HookAnswer, HookDialect, HookEvent } from '../core/hook.js';
import { countPending, hasSession, logInjection, nudgeReader, withSession } from '../store/hook-state.js';
import { type LessonsInForce, withLessonsInForce } from '../store/in-force.js';
import { plural } from '../text/cut.js';
import { findBreaches } from './breaches.js';
import { enforceChecks } from './checks.js';
import { withoutContext, wrapContext } from './context.js';
import { enforceGuards, newReply } from './guard.js';
import { lessonsForError, presentLessons } from './mistakes.js';
import { missingFromFiles, presentRules } from './private-rules.js';
import { findFitting, recall } from './recall.js';
import type { Setting } from './setting.js';
import { skillsCalledIn, skillsLoadedIn } from './skill-limits.js';

export function answerHook(setting: Setting, agent: string, dialect: HookDialect, event: HookEvent): HookAnswer {
  const { paths } = setting;
  const { kind, session } = event;
  if (setting.projectOf(event.cwd) === null) return {};
  if (kind === 'compacted' && hasSession(paths, agent, session))
    withSession(paths, agent, session, ({ given }) => given.splice(0));
  if (kind === 'start' || kind === 'compacted') return answerStart(setting, agent, dialect, event);
  if (kind === 'stop') nudgeReader(paths);
  if (kind === 'after') return answerResult(setting, agent, dialect, event);
  const checked = kind === 'reply' || event.isCutShort ? {} : enforceChecks(setting, agent, dialect, event);
  if (kind === 'prompt') return event.notified ? {} : answerPrompt(setting, agent, event);
  return event.tool ? checked : both(checked, answerReply(setting, agent, dialect, event) ?? {});
}

function answerResult(setting: Setting, agent: string, dialect: HookDialect, event: HookEvent): HookAnswer {
  const checked = event.tool && !event.isCutShort ? enforceChecks(setting, agent, dialect, event) : {};
  const lessons = lessonsForError(setting, event);
  log(
    setting,
    agent,
    event,
    'recall',
    lessons.map(({ id }) => id),
  );
  return { ...checked, context: [checked.context, presentLessons(lessons)].filter(Boolean).join('\n') };
}

function both(first: HookAnswer, second: HookAnswer): HookAnswer {
  const joined = (key: 'block' | 'notice'): string => [first[key], second[key]].filter(Boolean).join('\n');
  return { block: joined('block'), notice: joined('notice') };
}

/** Some agents do not pass this answer to the model. There the private rules come with the next prompt. */
function answerStart(setting: Setting, agent: string, dialect: HookDialect, event: HookEvent): HookAnswer {
  const isHeard = !dialect.isDeafAtStart && (event.kind === 'start' || event.name === 'SessionStart');
  if (event.kind === 'compacted' && !isHeard) return {};
  const pending = event.kind === 'start' ? mentionPending(setting) : {};
  const rules = readInForce(setting, event, (inForce) => inForce.privateRules());
  const context = bringRules(setting, agent, { ...event, session: isHeard ? event.session : '' }, rules);
  return { ...pending, context: [context, pending.context].filter(Boolean).join('\n') };
}

/** The private rules that no file gives this agent, each once in a session. */
function bringRules(setting: Setting, agent: string, event: HookEvent, rules: Lesson[] = []): string {
  const inSession = <T>(work: (given: string[]) => T): T | undefined =>
    withSession(setting.paths, agent, event.session, ({ given }) => work(given));
  const due = rules.length > 0 ? (inSession((given) => rules.filter(({ id }) => !given.includes(id))) ?? []) : [];
  if (due.length === 0) return '';
  const missing = missingFromFiles(
    due,
    setting.host,
    setting.agents.find(({ name }) => name === agent),
    event.cwd,
  );
  const brought = inSession((given) => {
    const { ids, context } = presentRules(missing.filter(({ id }) => !given.includes(id)));
    // Mark the rules that a file gives as given too, so that later prompts need not read the files again.
    given.push(...ids, ...due.flatMap((rule) => (event.kind === 'prompt' && !missing.includes(rule) ? rule.id : [])));
    return context;
  });
  return brought ?? '';
}

/** Gives only the number of pending candidates, so that no unapproved text reaches the model. */
function mentionPending({ paths }: Setting): HookAnswer {
  const count = countPending(paths);
  if (count === 0) return {};
  const notice = `skillmine has ${plural(count, 'pending candidate')} to review: run "skillmine review".`;
  return { notice, context: wrapContext(`${notice} That is for the user to do. Do not decide on any yourself.`) };
}

function answerPrompt(setting: Setting, agent: string, event: HookEvent): HookAnswer {
  const { paths, config } = setting;
  const prompt = withoutContext(event.text ?? '');
  if (!prompt.trim()) return {};
  const tokens = config.recall_tokens;
  const { fitting, rules } =
    readInForce(setting, event, (inForce) => ({
      fitting: tokens > 0 ? findFitting(inForce, prompt) : [],
      rules: event.session ? inForce.privateRules() : [],
    })) ?? {};
  const context = bringRules(setting, agent, event, rules);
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
  log(setting, agent, event, 'recall', recalled?.ids);
  return { context: [context, recalled?.context].filter(Boolean).join('\n') };
}

function answerReply(setting: Setting, agent: string, dialect: HookDialect, event: HookEvent): HookAnswer | undefined {
  const { paths, config } = setting;
  if (config.response_guard === 'off') return undefined;
  const verdict = readInForce(setting, event, (inForce) => {
    const guards = inForce.guards();
    if (guards.length === 0) return undefined;
    return withSession(paths, agent, event.session, (session) => {
      const { text, isFirstStop } = event;
      const reply = text !== null && dialect.repeatsReplies ? newReply(text, isFirstStop, session) : text;
      const breaches = reply === null ? session.breaches : findBreaches(guards, reply);
      session.breaches = event.kind === 'reply' ? breaches : [];
      // Without a session id, blocks cannot be counted, so only the first stop of a turn may be blocked.
      if (event.kind === 'reply' || (!event.session && !isFirstStop)) return undefined;
      if (isFirstStop) session.streak = 0;
      const broken = breaches.flatMap((breach) => {
        const lesson = inForce.get(breach.id);
        return lesson ? { ...breach, lesson } : [];
      });
      return enforceGuards(config.response_guard, broken, session);
    });
  });
  log(setting, agent, event, 'guard', verdict?.blocked);
  return verdict;
}

function readInForce<T>(setting: Setting, { cwd }: HookEvent, work: (inForce: LessonsInForce) => T): T | undefined {
  return withLessonsInForce(setting.paths, setting.projectOf(cwd) ?? '', work);
}

function log(
  { paths, host }: Setting,
  agent: string,
  { session }: HookEvent,
  event: Injection['event'],
  lessons: string[] = [],
): void {
  if (lessons.length > 0)
    logInjection(paths, { v: 1, time: new Date(host.now()).toISOString(), agent, session, event, lessons });
}
