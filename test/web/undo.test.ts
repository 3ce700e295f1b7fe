// No key, reload or other program loses a person's work, and u takes back exactly the last step.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { installCandidate } from '../../src/lessons/review/install.js';
import { editCandidate } from '../../src/lessons/review/revisions.js';
import { undoDecision } from '../../src/lessons/review/undo.js';
import { skipsBrowser, useBrowser } from '../support/browser.js';
import { createReviewer, editLesson } from '../support/review.js';
import { writeFile } from '../support/scratch.js';

const read = (path) => readFileSync(path, 'utf8');

/** Three skills wait, titled One, Two and Three. */
async function withQueue(config = {}) {
  const m = createReviewer({ install_targets: ['claude_code'], ...config });
  for (const title of ['One', 'Two', 'Three'])
    await m.queue({ name: title.toLowerCase(), title, category: 'technique' });
  return { ...m, skill: (name) => m.at('.claude/skills', name, 'SKILL.md') };
}

describe.skipIf(skipsBrowser)('work in the page, in Chromium', () => {
  const open = useBrowser();

  test('an undo that is refused stays the next, also after a reload', async () => {
    const m = await withQueue();
    const { page, press, see, ready } = await open(m);
    for (const title of ['One', 'Two']) {
      await ready(title);
      await press('i');
    }
    await ready('Three');
    const written = read(m.skill('two'));
    writeFile(m.skill('two'), 'my version');
    await press('u');
    await see(/Not undone.*was edited/, '.toasts');
    expect(await page.locator('.toasts').innerText()).not.toMatch(/--keep|lessons mend/);
    writeFile(m.skill('two'), written);
    await page.reload();
    await ready('Three');
    await press('u');
    await ready('Two');
    expect([existsSync(m.skill('one')), existsSync(m.skill('two'))]).toEqual([true, false]);

    await m.call(undoDecision);
    await press('u');
    await see('Already undone elsewhere');
  });

  test('u straight after saving takes back the edit, and History has every text', async () => {
    const m = await withQueue();
    const { page, press, see, ready } = await open(m);
    await ready('One');
    await press('i');
    await ready('Two');
    await press('e');
    await page.getByLabel('Body').fill('A slip.');
    await press('Control+Enter');
    await press('u');
    await see('Undone: Saved the edit');
    expect([existsSync(m.skill('one')), m.candidates()[1].body]).toEqual([true, 'Run `pnpm add <name>`.']);

    await m.call(editCandidate, 'three', { body: 'The edit.' });
    await m.call(installCandidate, 'three');
    await press('3');
    await see('Three', '.pane h1');
    await press('h');
    await see('The edit.', 'dialog section:has-text("Change 1") .added');
    await see('pnpm add', 'dialog section:has-text("The first text")');
  });

  test('choices, search, selection and an edit outlast moving, undo and a reload, and Back stays in the app', async () => {
    const m = await withQueue();
    const { page, press, see, ready } = await open(m);
    page.on('dialog', (dialog) => dialog.accept());
    const chosen = () => page.locator('.choices .segmented label:has(:checked)').allInnerTexts();
    await ready('One');
    for (const key of 'jloj') await press(key);
    await ready('Three');
    await press('k');
    await ready('Two');
    expect(await chosen()).toEqual(['Rule', 'Only me, there']);
    await press('i');
    await ready('Three');
    expect(m.journal('lessons')).toMatchObject([{ name: 'two', form: 'rule', scope: 'private' }]);
    await press('u');
    await ready('Two');
    expect(await chosen()).toEqual(['Rule', 'Only me, there']);

    await press('2');
    await page.getByRole('searchbox').fill('thre');
    await ready('Three');
    await page.getByRole('button', { name: 'Edit' }).click();
    await page.getByLabel('Body').fill('Half a thought');
    await page.reload();
    await see('Half a thought', '.preview');
    expect(await page.getByRole('searchbox').inputValue()).toBe('thre');
    await page.goBack();
    await ready('Two');
    expect(await chosen()).toEqual(['Rule', 'Only me, there']);
    await page.goForward();
    await see('Half a thought', '.preview');

    await press('x');
    await see('Discarded the edit');
    await press('u');
    await see('Undone: Discarded');
    expect(await page.getByLabel('Body').inputValue()).toBe('Half a thought');
  });

  test('keys that are pressed while a preview loads wait for it, and a double tap decides once', async () => {
    const m = await withQueue();
    const { page, press, see, ready } = await open(m);
    await ready('One');
    await page.route('**/api/{previewCandidate,candidate}', (route) => setTimeout(() => route.continue(), 200));
    for (const key of 'jm') await press(key);
    // Both taps bear one time, however long the machine takes to deliver the second.
    const tap = { type: 'keyDown', key: 'i', timestamp: Date.now() / 1000 } as const;
    const input = await page.context().newCDPSession(page);
    for (const each of [tap, tap]) await input.send('Input.dispatchKeyEvent', each);
    await ready('Three');
    expect(m.journal('decisions')).toMatchObject([{ name: 'two', form: 'memory' }]);
    await page.keyboard.type('krit is noise\n');
    await see('Rejected one');
    expect(m.journal('decisions').slice(1)).toMatchObject([{ action: 'reject', comment: 'it is noise' }]);

    await page.route('**/api/candidates', (route) => setTimeout(() => route.continue(), 200));
    await page.keyboard.type('2/thir');
    for (const key of ['Backspace', 'Backspace', 'r', 'Escape']) await press(key);
    await ready('Three');
    expect([await page.getByRole('searchbox').inputValue(), m.journal('decisions').length]).toEqual(['thr', 2]);
  });

  test.each([
    ['candidate', editCandidate, 'candidates'],
    ['lesson', editLesson, 'lessons'],
  ])('saving a %s over a change made elsewhere asks first', async (kind, edit, journal) => {
    const m = await withQueue();
    if (kind === 'lesson') await m.call(installCandidate, 'one');
    const { page, press, see } = await open(m, {}, kind === 'lesson' ? '#lessons' : '');
    await page.getByRole('button', { name: 'Edit' }).click();
    await page.getByLabel('Body').fill('Mine.');
    await m.call(edit, 'one', { body: 'Theirs.' });
    await press('Control+Enter');
    await see('Theirs.', 'dialog');
    await press('Enter');
    await see('Changed elsewhere since you began to edit: body');
    expect(m.journal(journal).at(-1).body).toBe('Theirs.');
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await page.getByRole('button', { name: 'Save over it' }).click();
    await see('Saved', '.toasts');
    expect(m.journal(journal).at(-1).body).toBe('Mine.');
  });

  test('a lesson changes its form and scope, and mends a missing or hand-edited copy', async () => {
    const m = await withQueue();
    await m.call(installCandidate, 'one');
    const written = read(m.skill('one'));
    rmSync(m.skill('one'));
    const { page, press, see, ready } = await open(m, {}, '#lessons');
    await page.getByRole('button', { name: 'Write it again' }).click();
    await see('Wrote one again');
    expect(read(m.skill('one'))).toBe(written);

    writeFile(m.skill('one'), `${written}\nMy own line.\n`);
    await page.reload();
    await see('My own line.', '.notice .added');
    await page.getByRole('button', { name: 'Write over it' }).click();
    await see('Wrote one again');
    expect(read(m.skill('one'))).toBe(written);
    await press('u');
    await see('Undone: Wrote one again');
    await page.getByRole('button', { name: 'Keep my edit' }).click();
    await see('My own line.', '.preview');

    for (const key of 'lp') await press(key);
    await ready();
    await press('i');
    await see('one is now a rule in café shop');
    expect(existsSync(m.skill('one'))).toBe(false);
    expect(read(m.journal('lessons').at(-1).targets[0].path)).toContain('My own line.');
    await press('u');
    await see('Undone: one is now');
    expect(read(m.skill('one'))).toBe(`${written}\nMy own line.\n`);
  });
});
