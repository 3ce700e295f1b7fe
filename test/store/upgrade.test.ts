// Each sample is a home folder as a release left it, made by scripts/freeze-sample.mjs. None is ever edited.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { undoDecision } from '../../src/lessons/review/undo.js';
import { standingDecisions } from '../../src/store/decisions.js';
import { JOURNALS } from '../../src/store/journals.js';
import { withStore } from '../../src/store/open.js';
import { createMachine } from '../support/machine.js';
import { editLesson, moveLesson } from '../support/review.js';
import { FORGOTTEN, ONLY_IN_HISTORY, RENAMED } from './samples/features.mjs';
import { createHome, fillHome, readHome, SCOPED, UNMINED } from './samples/fill.mjs';
import { thaw } from './samples/frozen.mjs';

/** The dist/cli.js of a release, to have it fill a home afresh. */
const RELEASE = process.env.SKILLMINE_TEST_RELEASE;

const SAMPLES = {
  'format 1': ({ home }) => thaw('test/store/format-1-installed', home),
  'format 2': ({ home }) => thaw('test/store/format-2', home),
  'format 3': ({ home }) => thaw('test/store/format-3', home),
  ...(RELEASE && { 'a build of a release': ({ home, bin }) => fillHome({ home, bin, cli: RELEASE }) }),
};

function open(sample) {
  const machine = createMachine();
  createHome(machine.home);
  const before = readHome(machine.home);
  SAMPLES[sample](machine);
  return { machine, before, installed: readHome(machine.home) };
}

const call = (machine, action, ...args) =>
  withStore(machine.workspace(), (store) => action(store, machine.workspace(), ...args));

async function undoAll(machine) {
  expect(machine.run('disconnect').status).toBe(0);
  await call(machine, (store, workspace) => {
    while (standingDecisions(store).length > 0) undoDecision(store, workspace);
  });
}

describe.each(Object.keys(SAMPLES))('a home left by %s', (sample) => {
  test('opens whole, and a pass changes no installed file and loses no line of a journal', async () => {
    const { machine, installed } = open(sample);
    const linesOf = (name) => {
      const path = join(machine.paths.state, name);
      return existsSync(path)
        ? readFileSync(path, 'utf8')
            .replace(/,"shape":"\w+"/g, '')
            .split('\n')
            .filter(Boolean)
        : [];
    };
    // Themes are converted, and have a test of their own.
    const stored = JOURNALS.filter(({ name }) => name !== 'themes.jsonl')
      .map(({ name }) => [name, linesOf(name)])
      .concat([['decisions.jsonl', linesOf('edits.jsonl')]]);
    const calls = machine.journal('usage').filter(({ status }) => status === 'ok').length;
    await machine.pass();
    expect(await machine.status()).toMatchObject({ spend: { total: { calls } }, problems: [] });
    expect(machine.said()).toContain(UNMINED);
    expect(machine.run('review', 'list').json()).toContainEqual(expect.objectContaining({ name: 'squash-merges' }));
    const lessons = machine.run('lessons', 'list').json();
    for (const [form, scope] of SCOPED) expect(lessons).toContainEqual(expect.objectContaining({ form, scope }));
    expect(new Set(lessons.flatMap(({ targets }) => targets.map(({ state }) => state)))).toEqual(new Set(['intact']));
    const recall = (cwd) => machine.run('recall', 'when does the Stripe sandbox reset?', '--cwd', cwd).stdout;
    expect(recall(join(machine.home, 'shop'))).toContain('Sundays');
    expect(recall(machine.home)).not.toContain('Sundays');
    expect(readHome(machine.home)).toEqual(installed);
    for (const [name, lines] of stored) expect(linesOf(name).filter((line) => lines.includes(line))).toEqual(lines);
  });

  test.each(['with', 'without'])('can be undone to the last byte, %s its index', async (index) => {
    const { machine, before, installed } = open(sample);
    expect(Object.keys(installed).length).toBeGreaterThan(Object.keys(before).length);
    if (index === 'without') rmSync(join(machine.paths.state, 'index.db'));
    await undoAll(machine);
    expect(readHome(machine.home)).toEqual(before);
    // From format 3 on, a missing index is noticed.
    const problems = sample === 'format 3' && index === 'without' ? [expect.stringContaining('The index was')] : [];
    expect(await machine.status()).toMatchObject({ installed: 0, decided: 0, problems });
  });

  test('can be edited, archived and restored, and all that undone', async () => {
    const { machine, before } = open(sample);
    for (const { id, name } of machine
      .run('lessons', 'list')
      .json()
      .filter(({ status, targets }) => status === 'active' && targets.length > 0)) {
      const body = `A new text for ${name}.`;
      await call(machine, editLesson, id, { body });
      await call(machine, moveLesson, id, 'archive');
      expect(JSON.stringify(readHome(machine.home))).not.toContain(body);
      await call(machine, moveLesson, id, 'restore');
      expect(JSON.stringify(readHome(machine.home))).toContain(body);
    }
    await undoAll(machine);
    expect(readHome(machine.home)).toEqual(before);
  });
});

describe.each(['format 2', 'format 3'])('%s', (sample) => {
  test.each(['with', 'without'])(
    'holds %s its index: forms, checks, edits, proposals and what was forgotten',
    async (index) => {
      const { machine } = open(sample);
      if (index === 'without') rmSync(join(machine.paths.state, 'index.db'));
      const lessons = Object.fromEntries(
        machine
          .run('lessons', 'list')
          .json()
          .map((each) => [each.name, each]),
      );
      expect(lessons).toMatchObject({
        'ship-it': { form: 'command', said: ['ship it'] },
        'my-port': { scope: 'private' },
        'no-force-push': { check: { forbid: 'git push --force' } },
        'british-spelling': { body: expect.stringContaining('In comments too.') },
      });
      expect(machine.run('review', 'list').json()).toEqual(
        expect.arrayContaining([
          expect.objectContaining({ name: 'squash-merges', title: 'Squash when merging' }),
          expect.objectContaining({ proposal: expect.objectContaining({ kind: 'widen' }) }),
        ]),
      );
      const event = {
        hook_event_name: 'PreToolUse',
        session_id: 's',
        cwd: join(machine.home, 'shop'),
        tool_name: 'Bash',
      };
      const input = JSON.stringify({ ...event, tool_input: { command: 'git commit --amend' } });
      expect(machine.run('hook', 'claude_code', { input }).json().hookSpecificOutput.permissionDecision).toBe('deny');

      machine.correct(`No, ${FORGOTTEN} has another name`);
      await machine.pass();
      expect(machine.stored()).not.toContain(FORGOTTEN);
    },
  );

  test('holds with no transcript left: repeats, projects and past commands', () => {
    const { machine } = open(sample);
    const labels = (...flags) =>
      machine
        .run('repeats', '--json', ...flags)
        .json()
        .map(({ label }) => label)
        .join('\n');
    expect(labels()).toMatch(new RegExp(ONLY_IN_HISTORY, 'i'));
    expect(labels()).not.toContain('parent branch');
    expect(labels('--all')).toContain('parent branch');
    const folders = Object.fromEntries(
      machine
        .run('projects', '--json')
        .json()
        .map(({ name, folders }) => [name, folders]),
    );
    const at = (...names) => names.map((name) => join(machine.home, name));
    expect(folders).toEqual({ shop: at('shop', 'shop-copy'), tools: at('shop/tools'), blog: at('blog') });
    expect(machine.run('backtest', 'no-force-push', '--json').json()).toMatchObject({ fired: 4, sessions: 4 });
  });
});

test('each edit of format 2 moves behind the decision that it followed, once, also if that was cut short', () => {
  const { machine } = open('format 2');
  const path = join(machine.paths.state, 'edits.jsonl');
  const [text, edits, count] = [readFileSync(path), machine.journal('edits'), machine.journal('decisions').length];
  machine.run('review', 'count');
  writeFileSync(path, text);
  rmSync(join(machine.paths.state, 'index.db'));
  machine.run('review', 'count');
  const merged = machine.journal('decisions');
  expect([merged.length, existsSync(path)]).toEqual([count + edits.length, false]);
  for (const { decision, follows } of edits) {
    const earlier = merged.slice(
      0,
      merged.findIndex((each) => each.decision === decision),
    );
    expect(earlier.findLast((each) => each.follows === undefined)?.decision ?? '').toBe(follows);
  }
});

test('the themes of format 2 keep their ids, dismissals and lessons', () => {
  const { machine } = open('format 2');
  const idOf = (action) => machine.journal('edits').find((decision) => decision.action === action).id;
  const [kept, dismissed] = [idOf('keep_repeat'), idOf('dismiss_repeat')];
  const lesson = machine.candidates().find(({ themes }) => themes?.includes(kept)).id;
  const rowOf = (id) =>
    machine
      .run('repeats', '--all', '--json')
      .json()
      .find((row) => row.id === id);
  expect(rowOf(kept)).toMatchObject({ sessions: 4, dismissed: false, lesson });
  expect(rowOf(dismissed)).toMatchObject({ sessions: 4, dismissed: true });
  expect(machine.run('review', 'undo', dismissed).status).toBe(0);
  expect(rowOf(dismissed).dismissed).toBe(false);
});

test.each(['with', 'without'])('what format 3 added holds %s its index', (index) => {
  const { machine, installed } = open('format 3');
  expect(installed['shop/AGENTS.md']).toContain('an amended one too');
  if (index === 'with') {
    const joined = machine.run('repeats', '--json').json();
    expect(joined).toContainEqual(expect.objectContaining({ label: RENAMED, sorted_by: 'model', turns: 5 }));
    expect(machine.run('mistakes', '--json', '--all').json()).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ fix: 'gh pr diff', lesson_status: 'installed' }),
        expect.objectContaining({ fix: 'python3 routes.py', dismissed: true }),
      ]),
    );
  } else rmSync(join(machine.paths.state, 'index.db'));
  const hook = (event) => {
    const input = JSON.stringify({ session_id: 's', cwd: join(machine.home, 'shop'), ...event });
    return machine.run('hook', 'claude_code', { input }).json().hookSpecificOutput;
  };
  const failure = { tool_name: 'Bash', tool_input: { command: 'gh pr diff --stat' }, error: 'unknown flag: --stat' };
  expect(hook({ hook_event_name: 'PostToolUseFailure', ...failure }).additionalContext).toContain('gh pr diff');
  const edit = { file_path: join(machine.home, 'shop/test/a.js'), old_string: 'it(', new_string: 'it.skip(' };
  expect(hook({ hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input: edit }).permissionDecision).toBe('deny');
});
