import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { listRepeats } from '../../src/lessons/report/repeats.js';
import { skipsBrowser, useBrowser } from '../support/browser.js';
import { work } from '../support/patterns.js';
import { claudeSession } from '../support/records.js';
import { createReviewer } from '../support/review.js';
import { writeFile } from '../support/scratch.js';
import { withRepeats } from '../support/themes.js';

const DAY_MS = 86_400_000;
const ago = (days) => new Date(Date.now() - days * DAY_MS).toISOString();

describe.skipIf(skipsBrowser)('repeats and checks, in Chromium', () => {
  const open = useBrowser();

  test('a mistake is listed with its fix and evidence, as text, and is kept and dismissed by key', async () => {
    const m = createReviewer({ max_calls_per_run: 0 });
    const steps = [['gh pr diff --stat', 'unknown flag: --stat <img src=x>'], 'gh pr diff --name-only'];
    for (const days of [1, 2, 3]) work(m, steps, { timestamp: ago(days), cwd: m.project });
    await m.pass();
    const { press, see, faults } = await open(m);
    await see('No repeats yet');
    await press('9');
    await see('gh pr diff --stat', 'h1');
    await see('gh pr diff --name-only', '.steps');
    await see('<img src=x>', '.moment');
    await press('i');
    await see('waits in the queue');
    await press('r');
    await see('No mistakes yet');
    await press('u');
    await see('waits in the queue');
    expect(faults).toEqual([]);
  });

  test('a newcomer’s page opens on their repeats, and one is kept, dismissed and undone by key', async () => {
    const m = createReviewer({ mining_backend: 'rules' });
    withRepeats(m, undefined, { timestamp: ago(2), cwd: m.project });
    const { page, press, see, ready, faults } = await open(m);
    const listed = () => m.call(listRepeats, { all: true });
    await see('You said this 5 times in 5 sessions');
    await see('PR comments', 'h1');
    await see('git push', '.steps');
    await see('gh api', '.moment');
    expect(await page.locator('.repeat .plot li').first().getAttribute('aria-label')).toContain('5 said');
    const before = await listed();

    await press('r');
    await see('No repeats yet');
    await page.getByLabel('Dismissed').check();
    await see('This is dismissed');
    await page.getByLabel('Top 20').check();
    await press('u');
    await see('Undone: Dismissed');
    expect(await listed()).toEqual(before);

    await press('i');
    await see('waits in the queue');
    await press('u');
    await see('Keep: queue a lesson');
    expect(m.journal('pending')).toEqual([]);
    await press('i');
    await see('in the queue', '.rows');
    await press('v');
    await ready('PR comments');
    expect(await page.getByRole('radio', { name: 'Command' }).isChecked()).toBe(true);
    expect(await page.locator('.outcome').textContent()).not.toContain('The task');
    await press('i');
    await see('The queue is clear');
    await page.goBack();
    await see('It has a lesson');

    await press('4');
    await see(/Repeats\s*5\s*in the last 7 days/, '.tiles');
    expect(await page.locator('.panels h2').first().innerText()).toBe('Repeats per week');
    expect(faults).toEqual([]);
  });

  test('a repeat is renamed, joined and relieved of a turn, and each is undone', async () => {
    const m = withRepeats(
      withRepeats(createReviewer({ mining_backend: 'rules' })),
      Array(4).fill('squash the commits'),
    );
    const { page, press, see, faults } = await open(m);
    const inDialog = (name) => page.getByRole('dialog').getByRole('button', { name }).click();
    await see('by words', '.rows');
    await page.getByRole('button', { name: 'Rename…' }).click();
    await page.getByLabel('What you ask for').fill('Answer the <b>review</b>');
    await press('Enter');
    await see('Answer the <b>review</b>', 'h1');
    await page.getByRole('button', { name: 'Join…' }).click();
    await inDialog('Join');
    await see('You said this 9 times in 9 sessions');
    await page.getByRole('button', { name: 'Move…' }).first().click();
    await inDialog('Move');
    await see('You said this 8 times in 8 sessions');
    for (const after of ['9 times in 9 sessions', '5 times in 5 sessions', 'address the PR comments']) {
      await press('u');
      await see(after, '.pane-head');
    }
    expect(faults).toEqual([]);
  });

  test('what is written down already is said first', async () => {
    const m = createReviewer({ mining_backend: 'rules' });
    writeFile(m.at('.claude/CLAUDE.md'), '# Mine\n\n- Address the PR comments.\n');
    const { see } = await open(withRepeats(m));
    await see('written down', '.rows');
    await see(/CLAUDE\.md line 3 says this/, '.pane-head');
    await see('“- Address the PR comments.”');
  });

  test('a check is written in the editor, and shown in plain words with its back-test before and after the install', async () => {
    const m = createReviewer({ mining_backend: 'rules' });
    for (const linted of [true, false, false]) {
      const { id, user, edit, run } = claudeSession({ cwd: m.project, timestamp: ago(1) });
      m.writeClaude(id, [user('ship it'), edit('a.ts'), linted ? run('make lint') : [], run('git push origin main')]);
    }
    await m.queue();
    const { page, press, see, ready } = await open(m);
    await ready();
    await press('e');
    await page.getByRole('button', { name: 'Add a check' }).click();
    await page.keyboard.type('make lint');
    await page.getByLabel('Kind of check').selectOption('require');
    await page.getByLabel('Before this command').fill('git push');
    await see('Blocks git push unless make lint has passed', '.check');
    await press('Control+Enter');
    await see('Saved the edit');
    await see(/2 of your 3/, '.check');
    await see('git push origin main', '.check li');
    await press('i');
    await see(/Installed use-pnpm.*connect/, '.toasts');
    expect(m.journal('lessons')).toMatchObject([{ check: { require: 'make lint', before: 'git push' } }]);
    expect(readFileSync(m.at('.claude/CLAUDE.md'), 'utf8')).toContain('pnpm add');
    await press('3');
    await see(/2 of your 3/, '.check');
  });

  test('a check on text is written in the editor, and tried on the edits of the transcripts', async () => {
    const m = createReviewer({ mining_backend: 'rules' });
    const { id, user, edit } = claudeSession({ cwd: m.project, timestamp: ago(1) });
    m.writeClaude(id, [user('mend it'), edit('test/a.ts', 'it.skip(a)'), edit('a.md', 'it.skip(a)')]);
    await m.queue();
    const { page, press, see, ready } = await open(m);
    await ready();
    await press('e');
    await page.getByRole('button', { name: 'Add a check' }).click();
    await page.keyboard.type('it.skip(');
    await page.getByLabel('Kind of check').selectOption('forbid_text');
    await page.getByLabel('Only in these files').fill('test/**');
    await see('Blocks edits that add it.skip( to test/**', '.check');
    await press('Control+Enter');
    await see(/stopped 1 edit,/, '.check');
  });
});
