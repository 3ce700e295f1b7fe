import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { deriveChecks } from '../../../src/agents/checks/derive.js';
import { installCandidate, previewInstall } from '../../../src/lessons/review/install.js';
import { undoDecision } from '../../../src/lessons/review/undo.js';
import { readAnswer } from '../../../src/mine/job.js';
import { getLesson } from '../../../src/store/lessons.js';
import { createMachine } from '../../support/machine.js';
import { RULES, work } from '../../support/patterns.js';
import { claudeSession, draft } from '../../support/records.js';
import { writeFile } from '../../support/scratch.js';
import { createTracker } from '../../support/track.js';

const LINT = { require: 'make lint', before: 'git push' };
const NPM = { forbid: 'npm install' };

describe('with no model', () => {
  const known = ['git', 'git push', 'git commit', 'git commit --amend', 'make', 'make lint', 'make test', 'pip'];
  const knownCommands = () => known.map((text) => ({ text, runs: 1, isCheck: text.startsWith('make ') }));

  test.each([
    ['Run `make lint` before pushing.', [LINT]],
    ['Before you push, run the linter.', [LINT]],
    ['Never push without running make lint', [LINT]],
    ['Before every push, `make lint  # style (all files)`', [LINT]],
    ['Before you push:\n\n```sh\n# Style\nmake lint # fast\n```', [LINT]],
    ['lint is failing again', [LINT]],
    [
      'Run `make lint && make test` before you finish',
      ['make lint', 'make test'].map((require) => ({ require, before: 'stop' })),
    ],
    ['Use pnpm instead of `npm install`.', [NPM]],
    ['Use uv, not pip', [{ forbid: 'pip' }]],
    ["Don't amend commits", [{ forbid: 'git commit --amend' }]],
    ['Never push without asking', [{ forbid: 'git push', action: 'ask' }]],
    ['Never run `git rebase` on shared branches', [{ forbid: 'git rebase', action: 'ask' }]],
    ['Do not edit src/generated/ by hand', [{ forbid_edit: 'src/generated/' }]],
    ['Never commit secrets', []],
    ["Don't forget to push", []],
    ['Read the issue before you commit', []],
    ['Run `make lint` to see the style faults', []],
  ])('"%s" gives %j', (text, checks) => {
    expect(deriveChecks(text, knownCommands).map(([first]) => first)).toEqual(checks);
  });

  test('a job that is done by several commands requires none of them', () => {
    const ways = [...knownCommands(), { text: 'make lint:all', runs: 1, isCheck: true }];
    expect(deriveChecks('lint is failing again', () => ways)).toEqual([]);
  });
});

describe('from the miner', () => {
  test.each([
    [NPM, NPM],
    [[{ ...NPM, forbid_edit: '', require: null, before: '' }], NPM],
    [
      [NPM, { forbid: 'a && b' }, LINT],
      [NPM, LINT],
    ],
    [[], undefined],
    ['no npm', undefined],
    [{ require: 'make' }, undefined],
    [{ forbid: 'login hunter' }, undefined],
  ])('the check %j is read as %j, and the draft is kept', (check, read) => {
    const { drafts } = readAnswer(JSON.stringify([draft({ check })]), {}, (text) => text.replace('hunter', '[secret]'));
    expect(drafts.map((each) => each.check)).toEqual([read]);
  });

  test('a check on text is offered like the others', async () => {
    const skip = { forbid_text: 'it.skip(', in: 'test/**' };
    const machine = createMachine().useModel({
      candidates: [draft({ check: [skip, { forbid_text: 'xit(', in: '' }] })],
    });
    const { id, user, edit } = claudeSession();
    machine.writeClaude(id, [user('Mend it'), edit('test/a.js', 'it.skip(a)')]);
    machine.correct('No, use pnpm here');
    await machine.pass();
    expect(machine.journal('pending').map(({ check }) => check)).toEqual([skip]);
  });

  test('a check stays only if the history shows it being broken', async () => {
    const machine = createMachine().useModel({ candidates: [draft({ check: [NPM, { forbid: 'yarn' }] })] });
    machine.correct('No, use pnpm here');
    await machine.pass();
    expect(machine.journal('pending').map(({ check }) => check)).toEqual([NPM]);
  });
});

describe('a written rule that is still repeated', () => {
  function ignoring(machine, steps = []) {
    const cwd = join(machine.home, 'shop');
    mkdirSync(join(cwd, '.git'), { recursive: true });
    writeFile(join(cwd, 'CLAUDE.md'), '# Shop\n\n- Always make sure that lint does not fail: run `make lint`.\n');
    const said = ['lint is failing', 'lint fails', 'the lint failed again', 'lint failing', 'why is lint failing?'];
    const jobs = ['raise the upload limit', 'round the total', 'translate the mail', 'cache rates', 'split settings'];
    for (const [at, user] of said.entries())
      work(machine, [{ edit: 'a.ts' }, ...steps, 'git push', { user }, 'make lint'], { cwd, request: jobs[at] });
    return machine;
  }

  test.each([
    ['the rules', () => createMachine(RULES)],
    ['a model that returns nothing', () => createMachine().useModel({ candidates: [] })],
  ])('brings one offer, a check, when mined by %s', async (_, create) => {
    const machine = ignoring(create());
    await machine.pass();
    const offers = machine
      .run('review', 'list')
      .json()
      .filter(({ written }) => written);
    expect(offers).toMatchObject([{ check: LINT, scope: 'project', written: { line: 3 } }]);
    expect(offers[0].body).toContain('`make lint` before `git push`');
    expect(machine.run('review', 'install', offers[0].id, '--scope', 'global').json().notices.join()).toContain(
      'in every project',
    );
  });

  test('brings no check where the agent kept to it', async () => {
    const machine = ignoring(createMachine(RULES), ['make lint']);
    await machine.pass();
    expect(machine.candidates().filter(({ check }) => check)).toEqual([]);
  });
});

test('a lesson that is still corrected brings a check, with its back-test, which can be undone', async () => {
  const tracker = createTracker();
  const edits = { body: 'Use pnpm. Never run `npm install`.' };
  const id = await tracker.install({}, { form: 'rule', edits });
  tracker.sessions(2, 'No, pnpm here');
  await tracker.pass();
  const [offer, ...others] = tracker.journal('pending').filter(({ proposal }) => proposal);
  expect([offer.proposal.kind, others]).toEqual(['check', []]);
  const preview = await tracker.call(previewInstall, offer.id);
  expect(preview.text).toContain('Blocks `npm install`');
  expect(preview.checks[0].fired).toBeGreaterThan(1);
  await tracker.call(installCandidate, offer.id, { previewed: preview.digest });
  const checkNow = () => tracker.call((store) => getLesson(store, id).check);
  expect(await checkNow()).toEqual(NPM);
  await tracker.call(undoDecision);
  expect(await checkNow()).toBeUndefined();
});

test('each block is counted with what the agent did next', async () => {
  const tracker = createTracker();
  const id = await tracker.install({}, { form: 'memory', edits: { check: LINT } });
  for (const next of [['make lint', 'git push'], ['git status', 'git push'], ['git stash'], []]) {
    const time = tracker.wait(1);
    const session = claudeSession({ cwd: tracker.project });
    const refused = [session.user('Ship it'), session.fail('git push', 'This call was not run')];
    const records = [refused, next.map((command) => session.run(command)), session.agent('So.')].flat(2);
    const dated = records.map((record, at) => ({ ...record, timestamp: new Date(time + 1000 * at).toISOString() }));
    tracker.writeClaude(session.id, dated);
    tracker.inject(id, { id: session.id, time: time + 1500 }, 'block');
  }
  tracker.wait(1);
  const effect = await tracker.effect();
  expect(effect).toMatchObject({
    check_blocks: 4,
    after_blocks: { complied: 1, tried_again: 1, changed_course: 1, stopped: 1 },
  });
  expect(effect.check_summary).toContain('ran the required command (1)');
});
