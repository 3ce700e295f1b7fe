import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OWN_PROMPT_MARK } from '../../../src/core/moment.js';
import { writeConsent } from '../../../src/store/consent.js';
import { createMachine } from '../../support/machine.js';
import { claudeSession, codexSession, draft } from '../../support/records.js';
import { writeProgram } from '../../support/scratch.js';

/** The source of a model that finds `drafts`, fails the titles that match `weak`, and rewrites to `rewrite`. */
function model({ drafts = [draft()], weak = '$^', rewrite = null, verdict = {} } = {}) {
  return new Function(
    'prompt',
    `const lessons = [...prompt.matchAll(/## lesson (\\w+).*\\ntitle: (.*)/g)].map(([, id, title]) => ({ id, title }));
     const rewrite = ${JSON.stringify(rewrite)};
     if (prompt.includes('{"verdicts"')) return { verdicts: lessons.map(({ id, title }, index) => ({
       id, reason: 'So it seems.', specific: !/${weak}/.test(title), supported: true, reusable: true, new: true, repeats: '',
       ...(index > 0 && ${JSON.stringify(verdict)}.new === false && { new: false, repeats: lessons[0].id }) })) };
     if (prompt.includes('{"rewrites"')) return { rewrites: rewrite ? lessons.map(({ id }) => ({ id, lesson: rewrite })) : [] };
     if (prompt.includes('{"replays"')) return { replays: lessons.flatMap(({ id }) =>
       ['helped', 'harmed', 'helped', 'helped'].map((effect, index) => ({ id, task: index + 1, effect }))) };
     return ${JSON.stringify(drafts)};`,
  );
}

function judged(reply, changes = {}) {
  const machine = createMachine().useModel(reply, { model_judge: true, ...changes });
  machine.correct('No, use pnpm');
  return machine;
}

const purposes = (machine) =>
  machine.journal('usage').flatMap(({ status, purpose }) => (status === 'sent' ? [purpose] : []));

function pastTask(machine, request, cwd = '/work/blog') {
  const { id, user, agent } = claudeSession({ cwd });
  machine.writeClaude(id, [user(request), agent('Done.')]);
}

function bury(machine) {
  for (let index = 0; index < 60; index += 1) machine.correct(`Use pnpm, ${index}: ${'mind the gap '.repeat(40)}`);
}

test('a lesson with no theme is not replayed', async () => {
  const machine = judged(model());
  pastTask(machine, 'Install the packages for the blog');
  await machine.pass();
  expect(purposes(machine)).toEqual(['sort', 'judge']);
});

test('a candidate is judged, then replayed on its theme’s turns, and an idle pass asks nothing', async () => {
  const machine = judged(model({ drafts: [draft()] }), { exclude_projects: ['private'] });
  pastTask(machine, 'Install the packages for the blog');
  for (const cwd of ['/work/blog', '/work/charts']) pastTask(machine, 'use pnpm', cwd);
  pastTask(machine, 'The merger is secret. Use pnpm', '/work/private');
  await machine.pass();
  await machine.pass();
  expect(purposes(machine)).toEqual(['sort', 'mine', 'judge', 'replay']);
  expect(machine.journal('pending')).toMatchObject([
    { judge: { verdict: 'passed', reason: 'So it seems.' }, replay: { cases: 3, wins: 2, losses: 1 } },
  ]);
  for (const prompt of machine.prompts()) expect(prompt).toContain(OWN_PROMPT_MARK);
  expect(machine.prompts()[3]).not.toMatch(/merger|date library|the blog/);
});

test('a weak one is rewritten with the complaint, grounded, and judged again', async () => {
  const rewrite = draft({ body: 'Use pnpm for hunter2, then `pnpm store prune`.' });
  const machine = judged(model({ drafts: [draft({ title: 'Mind the tools' })], weak: 'Mind', rewrite }), {
    redact_patterns: ['hunter2'],
  });
  await machine.pass();
  expect(purposes(machine)).toEqual(['sort', 'judge', 'rewrite', 'judge']);
  expect(machine.prompts()[2]).toContain('complaint: Vague. So it seems.');
  expect(machine.journal('pending')).toMatchObject([
    {
      title: rewrite.title,
      judge: { verdict: 'passed', rewrites: 1 },
      signals: { ungrounded_commands: ['pnpm store prune'] },
    },
  ]);
  expect(machine.stored()).not.toContain('hunter2');
});

test('after two rewrites it stays in scratch, and is judged again only with new evidence', async () => {
  const machine = judged(model({ weak: '.', rewrite: draft() }));
  await machine.pass();
  await machine.pass();
  expect(purposes(machine)).toEqual(['sort', 'judge', 'rewrite', 'judge', 'rewrite', 'judge']);
  expect(machine.run('review', 'list', '--all').json()).toMatchObject([
    { held: expect.stringContaining('judge found it weak') },
  ]);
  machine.useModel(model(), { model_judge: true }).correct('again, use pnpm');
  await machine.pass();
  expect(machine.journal('pending')).toMatchObject([{ occurrences: 2, judge: { verdict: 'passed' } }]);
});

test('a rewrite with an invented quote is dropped', async () => {
  const machine = judged(
    model({ weak: 'Install', rewrite: draft({ title: 'Deploy', evidence: ['deploy on Fridays'] }) }),
  );
  await machine.pass();
  expect(machine.candidates()).toMatchObject([{ title: draft().title, status: 'scratch', judge: { rewrites: 0 } }]);
});

test('a repeat that the judge names is merged, but not an opposite', async () => {
  const drafts = [
    draft(),
    draft({
      name: 'b',
      title: 'pnpm owns installs and the lockfile',
      description: 'One lockfile.',
      body: 'Take packages from pnpm.',
      llm_utility: 0.7,
    }),
    draft({ name: 'c', title: 'Never use pnpm', body: 'Do not use pnpm.', llm_utility: 0.6 }),
  ];
  const machine = judged(model({ drafts, verdict: { new: false } }), { dedup_similarity: 0.9 });
  await machine.pass();
  const [first, second] = machine.candidates();
  expect(second.merged_into).toBe(first.id);
  expect(machine.journal('pending').map(({ name, judge }) => [name, judge.verdict])).toEqual([
    [first.name, 'passed'],
    ['c', 'passed'],
  ]);
});

test.each([
  ['the drafts again', [draft()]],
  ['an empty list', new Function('prompt', `return prompt.includes('<lessons>') ? [] : ${JSON.stringify([draft()])}`)],
  ['a crash', new Function('prompt', `if (prompt.includes('<lessons>')) throw 1; return ${JSON.stringify([draft()])}`)],
])('a judge that answers with %s costs one call and breaks nothing', async (_, reply) => {
  const machine = judged(reply, { model_fallbacks: ['other'] });
  pastTask(machine, 'Install the packages for the blog');
  expect(await machine.pass()).toMatchObject({ calls: 2, failed: false, problems: [] });
  expect(machine.journal('pending')).toMatchObject([{ judge: { verdict: 'not_judged' } }]);
  expect((await machine.status()).problems).toEqual([]);
});

test.each([
  [4, [draft()], ['sort', 'sort', 'sort', 'judge']],
  [4, [], ['sort', 'sort', 'sort', 'sort']],
  [3, [draft()], ['sort', 'sort', 'sort']],
])('of %i calls, one is kept back only when there is enough and something to judge', async (cap, drafts, expected) => {
  const machine = judged(model({ drafts }), { max_calls_per_run: cap, max_prompt_chars: 4000, concurrency: 1 });
  bury(machine);
  expect((await machine.pass()).limit).toBe('max_calls_per_run');
  expect(purposes(machine)).toEqual(expected);
  for (const prompt of machine.prompts()) expect(prompt.length).toBeLessThanOrEqual(4000);
  if (cap === 3)
    expect(machine.journal('pending')[0].judge).toEqual({
      verdict: 'not_judged',
      reason: expect.stringContaining('budget'),
    });
});

test('the smallest prompt still holds a long lesson, and a full queue is not judged until it has room', async () => {
  const machine = judged(model({ drafts: [draft({ body: 'Use pnpm. '.repeat(900) })] }), {
    max_prompt_chars: 2000,
    max_pending: 0,
  });
  await machine.pass();
  expect(purposes(machine)).toEqual(['sort']);
  await machine.configure({ max_pending: 1 }).pass();
  expect(machine.journal('pending')).toMatchObject([{ judge: { verdict: 'passed' } }]);
  expect(machine.prompts()[1].length).toBeLessThanOrEqual(2000);
});

test('under auto, one vendor sees no lesson or task of another, nor a lesson merged from both', async () => {
  const machine = createMachine({ mining_backend: 'rules', max_pending: 0 });
  const codex = (words) => {
    const session = codexSession();
    machine.writeCodex(session.id, [session.meta(), session.user(words), session.agent('Done.')]);
  };
  machine.correct('From now on, always write dates as ISO 8601.');
  machine.correct('From now on, always use pnpm for installs.');
  codex('From now on, always use pnpm for installs.');
  codex('From now on, never push to the release branch.');
  codex('Write the dates of the merger as ISO 8601');
  pastTask(machine, 'Show the blog dates as ISO 8601');
  await machine.pass();

  const log = join(machine.home, 'seen');
  writeProgram(
    join(machine.bin, 'claude'),
    `const fs = require('node:fs');
     if (process.argv.includes('--help') || process.argv.includes('--version')) process.exit(0);
     const prompt = process.argv.join(' ') + fs.readFileSync(0, 'utf8');
     if (prompt.includes('<lessons>')) fs.appendFileSync(${JSON.stringify(log)}, prompt);
     const reply = (${model({ drafts: [] })})(prompt.includes('<lessons>') ? prompt + (prompt.includes('task 1:') ? '{"replays"' : '{"verdicts"') : '');
     console.log(JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result: JSON.stringify(reply) }));`,
  );
  writeConsent(machine.paths, { claude_cli: 'allowed' });
  await machine.configure({ mining_backend: 'auto', max_pending: 5 }).pass();
  const seen = readFileSync(log, 'utf8');
  expect(seen).toContain('ISO 8601');
  expect(seen).not.toMatch(/pnpm|release|merger/);
  expect(
    machine
      .journal('pending')
      .map(({ judge }) => judge.verdict)
      .sort(),
  ).toEqual(['not_judged', 'not_judged', 'passed']);
});
