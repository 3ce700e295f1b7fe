// Checks a reply against the response guards, and decides what is done about a breach.

import type { ResponseGuard } from '../../state/generated/candidate.js';
import type { Config } from '../../state/generated/config.js';
import type { Lesson } from '../../state/generated/lesson.js';
import type { Breach, GuardCount, HookSession } from '../../state/generated/session.js';
import { renderBrief } from '../agents/forms/memory.js';
import type { HookAnswer } from '../core/hook.js';
import { withSession } from '../store/hook-state.js';
import type { Guarded } from '../store/in-force.js';
import { wrapContext } from '../text/context.js';
import { excerpt } from '../text/cut.js';
import { type HookCall, logUse, readInForce } from './setting.js';
import { holdsTerm } from './terms-in-text.js';

/** In every mode, so that no rule can trap an agent, not even one that cannot be met. */
const MAX_BLOCKS_IN_A_TURN = 2;
const MAX_PASSES = 8;
const MAX_LESSONS_NAMED = 5;
const MAX_LESSON_CHARS = 600;
const MAX_LIST_CHARS = 200;

interface Broken extends Breach {
  lesson: Lesson;
}

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+\.) +)?(`{3,}|~{3,})(.*)$/;
/** A full stop ends a sentence only before a space, so that a file's name does not. */
const SENTENCE_END = /\n|(?<=[.!?])(?<!\b(?:e\.g|i\.e)\.) |(?<=[。！？])/;

export function guardReply(call: HookCall): HookAnswer {
  const { paths, config, agent, dialect, event } = call;
  if (config.response_guard === 'off') return {};
  const answer = readInForce(call, (inForce) => {
    const guards = inForce.guards();
    if (guards.length === 0) return undefined;
    return withSession(paths, agent, event.session, (session) => {
      const { text, isFirstStop } = event;
      const reply = text !== null && dialect.keepsEarlierReplies ? newReply(text, isFirstStop, session) : text;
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
  logUse(call, 'guard', answer?.blocked);
  return answer ?? {};
}

/** Leaves out the text that was judged at the last stop, so that a blocked reply does not count against its rewrite. */
function newReply(replies: string, isFirstStop: boolean, session: HookSession): string {
  const { heard = 0 } = session;
  session.heard = replies.length;
  const continues = !isFirstStop && (replies.length === heard || replies[heard] === '\n');
  return continues ? replies.slice(heard) : replies;
}

/** Counts the breaches in `session`. `blocked` has the ids of the lessons that the agent is sent back for. */
function enforceGuards(
  mode: Config['response_guard'],
  broken: Broken[],
  session: HookSession,
): HookAnswer & { blocked: string[] } {
  if (broken.length === 0) return { blocked: [] };
  if (mode === 'warn-only' || session.streak >= MAX_BLOCKS_IN_A_TURN) {
    const named = broken.slice(0, MAX_LESSONS_NAMED).map(({ lesson, terms }) => `${lesson.name} (${quote(terms)})`);
    return { notice: `skillmine: this reply goes against ${named.join(', ')}.`, blocked: [] };
  }
  const due = broken.filter(({ id }) => takeTurn(mode, countOf(session, id))).slice(0, MAX_LESSONS_NAMED);
  if (due.length === 0) return { blocked: [] };
  session.streak += 1;
  const opening = 'Your last reply breaks a rule that the user approved. Write it again so that it keeps the rule.';
  return { block: wrapContext([opening, ...due.map(explain)].join('\n\n')), blocked: due.map(({ id }) => id) };
}

/** Whether this breach is blocked. Adaptive lets 1, 2, 4 and then 8 pass after each block. */
function takeTurn(mode: Config['response_guard'], count: GuardCount): boolean {
  const hasWaited = mode === 'adaptive' && count.passes >= Math.min(2 ** (count.blocks - 1), MAX_PASSES);
  const blocks = mode === 'strict' || count.blocks === 0 || hasWaited;
  count.blocks += Number(blocks);
  count.passes = blocks ? 0 : count.passes + 1;
  return blocks;
}

function countOf(session: HookSession, id: string): GuardCount {
  const count = session.guards.find((each) => each.id === id) ?? { id, blocks: 0, passes: 0 };
  if (!session.guards.includes(count)) session.guards.push(count);
  return count;
}

function explain({ lesson, terms }: Broken): string {
  const { mode, gap_markers: gaps = [], evidence_markers: evidence = [], strict_terms } = lesson.response_guard ?? {};
  const excusable = terms.filter((term) => !strict_terms?.includes(term));
  const hasExcuse = mode === 'evidence_based_terms' && gaps.length > 0 && evidence.length > 0 && excusable.length > 0;
  const told = `${renderBrief(lesson, MAX_LESSON_CHARS)}\nLeave out: ${quote(terms)}.`;
  if (!hasExcuse) return told;
  return `${told}\n${quote(excusable)} may stay in a sentence that names both the gap (${quote(gaps)}) and the evidence (${quote(evidence)}).`;
}

function quote(terms: string[]): string {
  return excerpt(terms.map((term) => `"${term}"`).join(', '), MAX_LIST_CHARS);
}

export function findBreaches(guards: Guarded[], reply: string): Breach[] {
  const lines = comparable(withoutCode(reply));
  const prose = lines.replace(/\s+/g, ' ');
  return guards
    .map(({ id, guard }) => ({ id, terms: termsUsed(guard, lines, prose) }))
    .filter(({ terms }) => terms.length > 0);
}

/** `prose` is `lines` without its line breaks, since a phrase may be wrapped. */
function termsUsed(guard: ResponseGuard, lines: string, prose: string): string[] {
  const { forbidden_terms: forbidden = [], strict_terms: strict = [] } = guard;
  const holds = (text: string, term: string): boolean => holdsTerm(text, comparable(term).trim());
  const used = [...new Set([...forbidden, ...strict])].filter((term) => holds(prose, term));
  if (guard.mode === 'forbidden_terms' || used.length === 0) return used;
  const { gap_markers: gaps = [], evidence_markers: evidence = [] } = guard;
  const unexcused = lines
    .split(SENTENCE_END)
    .filter((sentence) => ![gaps, evidence].every((markers) => markers.some((marker) => holds(sentence, marker))))
    .join(' ');
  return used.filter((term) =>
    holds(strict.some((each) => comparable(each) === comparable(term)) ? prose : unexcused, term),
  );
}

function withoutCode(reply: string): string {
  let fence = '';
  const lines = reply.split(/\r?\n/).map((line) => {
    const [, marks = '', rest = ''] = FENCE.exec(line.slice(0, 200)) ?? [];
    const wasInside = fence !== '';
    if (!fence && marks && !rest.includes('`')) fence = marks;
    else if (fence && marks.startsWith(fence) && !rest.trim()) fence = '';
    // Replace a code span with a placeholder, so that the words on either side do not form a phrase.
    return wasInside || fence ? '' : line.replace(/(?<!`)(`{1,8})(?!`).*?(?<!`)\1(?!`)/g, '\ufffc');
  });
  return lines.join('\n');
}

function comparable(text: string): string {
  return text
    .normalize('NFC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[^\S\n]+/g, ' ');
}
