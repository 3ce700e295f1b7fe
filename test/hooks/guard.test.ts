import { describe, expect, test } from 'vitest';
import { findBreaches } from '../../src/hooks/guard.js';
import { createHooked } from '../support/hooks.js';

const response_guard = { mode: 'forbidden_terms', forbidden_terms: ['should work'] };
const BAD = 'It should work now.';
const termsIn = (guard, reply) => findBreaches([{ id: 'a', guard }], reply).flatMap(({ terms }) => terms);
const pattern = (count, stop) =>
  Array.from({ length: count }, (_, index) => (stop(index).decision ? 'B' : '.')).join('');

describe('what breaks a rule', () => {
  const forbidden = {
    mode: 'forbidden_terms',
    forbidden_terms: ['maybe', 'should work', 'c++', '可能', 'café', "can't", '—', ' '],
  };
  test.each([
    ['MAYBE so', ['maybe']],
    ['maybes, émaybe and maybe_x', []],
    ['It should\u00a0 work', ['should work']],
    ['It should\nwork', ['should work']],
    ['这可能是maybe的问题', ['maybe', '可能']],
    ['In C++ at a cafe\u0301, I can’t—no', ['c++', 'café', "can't", '—']],
    ['`maybe` and ``a ` maybe``', []],
    ['should `x` work', []],
    ['a stray ` maybe', ['maybe']],
    ['```js\r\nmaybe\r\n```\r\nfine', []],
    ['1. ~~~\n   maybe\n   ~~~\ncafé', ['café']],
    ['````\n```\nmaybe\n```\n````', []],
  ])('%j', (reply, terms) => expect(termsIn(forbidden, reply)).toEqual(terms));

  const evidence = {
    mode: 'evidence_based_terms',
    forbidden_terms: ['probably', '可能'],
    strict_terms: ['surely'],
    gap_markers: ['not verified', '未验证'],
    evidence_markers: ['log', '日志'],
  };
  test.each([
    ['The log in app.js shows it is probably DNS, but that is not verified.', []],
    ['日志显示可能超时，但未验证。', []],
    ['The log shows it is probably DNS.', ['probably']],
    ['It is probably DNS. The log is not verified.', ['probably']],
    ['Probably, says the log, not verified. And probably more.', ['probably']],
    ['Surely so, by the log, though not verified.', ['surely']],
    ['可能超时。日志未验证。', ['可能']],
  ])('with evidence: %j', (reply, terms) => expect(termsIn(evidence, reply)).toEqual(terms));
});

describe('what is done about it', () => {
  test('strict blocks in every turn, twice at most, and logs each block', async () => {
    const { stop, journal } = await createHooked([{ form: 'rule', response_guard }]);
    expect(stop('Verified.')).toEqual({});
    expect(stop(BAD).reason).toMatch(/^<skillmine-context>[\s\S]*"should work"[\s\S]*<\/skillmine-context>$/);
    expect(pattern(4, () => stop(BAD, { stop_hook_active: true }))).toBe('B...');
    expect(pattern(3, () => stop(BAD))).toBe('BBB');
    expect(journal('injections')).toMatchObject(Array(5).fill({ event: 'guard', lessons: ['id-use-pnpm'] }));
  });

  test('an agent that names no session, or never says that it was blocked, is not trapped', async () => {
    const { stop } = await createHooked([{ response_guard }]);
    expect(pattern(3, (index) => stop(BAD, { session_id: null, stop_hook_active: index > 0 }))).toBe('B..');
    expect(pattern(4, () => stop(BAD, { stop_hook_active: undefined }))).toBe('BB..');
  });

  test.each([
    ['block-once', 'B..'],
    ['adaptive', 'B.B..B....B........B........B'],
    ['warn-only', '..'],
    ['off', '..'],
  ])('%s goes %s', async (mode, expected) => {
    const { stop } = await createHooked([{ response_guard }], { response_guard: mode });
    expect(pattern(expected.length, () => stop(BAD))).toBe(expected);
    expect(stop(BAD).systemMessage).toEqual(mode === 'warn-only' ? expect.stringContaining('use-pnpm') : undefined);
  });

  test('only active, trusted lessons of this project guard', async () => {
    const { stop } = await createHooked([
      { name: 'a', response_guard, status: 'archived' },
      { name: 'b', response_guard, scope: 'project', project_id: '/other' },
      { name: 'c', response_guard, memory: { confidence: 'draft' } },
    ]);
    expect(stop(BAD)).toEqual({});
  });

  test('Cursor is sent back at the stop after a reply, unless the user broke the turn off', async () => {
    const { send, project } = await createHooked([{ response_guard }]);
    const cursor = (hook_event_name, more) =>
      send({ hook_event_name, conversation_id: 'c', workspace_roots: [project], ...more }, 'cursor');
    const turn = (text, status, loop_count) => {
      expect(cursor('afterAgentResponse', { text })).toEqual({});
      return cursor('stop', { status, loop_count }).followup_message;
    };
    expect(cursor('beforeSubmitPrompt', { prompt: 'Install a dependency' })).toEqual({
      continue: true,
      additional_context: expect.stringContaining('pnpm'),
    });
    expect(turn(BAD, 'aborted', 0)).toBeUndefined();
    const followUp = turn(BAD, 'completed', 0);
    expect(cursor('beforeSubmitPrompt', { prompt: followUp })).toEqual({ continue: true });
    expect(turn(BAD, 'completed', 1)).toContain('should work');
    expect(turn(BAD, 'completed', 2)).toBeUndefined();
  });
});

test('a rewrite is judged alone, though Gemini CLI reports it after the reply that was sent back', async () => {
  const { send } = await createHooked([{ response_guard }], { response_guard: 'strict' });
  const stop = (...replies) =>
    send(
      { hook_event_name: 'AfterAgent', prompt_response: replies.join('\n'), stop_hook_active: replies.length > 1 },
      'gemini',
    ).decision;
  expect([stop(BAD), stop(BAD, 'The tests pass.')]).toEqual(['deny', undefined]);
  expect([stop(BAD), stop(BAD, `Sorry. ${BAD}`)]).toEqual(['deny', 'deny']);
});
