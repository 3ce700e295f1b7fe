// What the page says is so, and it says it in words that need no manual.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fromRecord } from '../../src/core/candidate.js';
import { installCandidate } from '../../src/lessons/review/install.js';
import { rejectCandidate } from '../../src/lessons/review/reject.js';
import { saveCandidates } from '../../src/store/candidates.js';
import { setMeta } from '../../src/store/meta.js';
import { skipsBrowser, useBrowser } from '../support/browser.js';
import { candidateFor, createReviewer, moveLesson } from '../support/review.js';
import { withRepeats } from '../support/themes.js';

const FOR_INSIDERS = /--[a-z]|\b(?:min|max)_[a-z]+|surface_threshold|install_targets|must NOT/;

describe.skipIf(skipsBrowser)('what the page says, in Chromium', () => {
  const open = useBrowser();

  test('scratch calls an archived lesson archived, and lists no file for it', async () => {
    const m = createReviewer();
    await m.call(installCandidate, await m.queue());
    await m.call(moveLesson, 'use-pnpm', 'archive');
    const { page, see } = await open(m, {}, '#scratch');
    await see('pnpm add', '.preview');
    await see('archived', '.rows');
    await see('archived now', '.pane');
    expect(await page.locator('main').innerText()).not.toMatch(/installed|SKILL\.md/);
  });

  test('a worktree goes by its project’s name, and a command’s file is shown whole and once', async () => {
    const m = createReviewer({ mining_backend: 'rules', install_targets: ['claude_code'] });
    withRepeats(m, undefined, { cwd: join(m.project, '.claude/worktrees/fix-chart') });
    await m.pass();
    const { page, press, see, ready } = await open(m);
    await ready();
    const path = await page.locator('.places code').innerText();
    expect(await page.locator('.preview').count()).toBe(1);
    await see('$ARGUMENTS', '.preview');
    await press('i');
    await see('Installed');
    expect(readFileSync(path.replace('~', m.home), 'utf8')).toContain('$ARGUMENTS');
    for (const key of '23') {
      await press(key);
      await see('café shop', '.quote');
      expect(await page.locator('main').innerText()).not.toContain('fix-chart');
    }
  });

  test('a list that is on its way is called loading, and not empty', async () => {
    const { page, press, see } = await open(createReviewer());
    await see('No repeats yet');
    const held = new Promise((resolve) => page.route('**/api/lessons', resolve));
    await press('3');
    await see('Loading…');
    await (await held).continue();
    await see('Nothing is installed yet');
  });

  test('a freed place is filled at once, and the queue is not called clear while candidates wait', async () => {
    const m = createReviewer({ max_pending: 1 });
    await m.queue();
    await m.queue({ name: 'next', title: 'Next', status: 'scratch' });
    const { press, see, ready } = await open(m);
    await ready('Use pnpm');
    await press('i');
    await ready('Next');
    await m.queue({ name: 'late', status: 'scratch' });
    await m.call(rejectCandidate, 'next');
    await see('1 candidate will come with the next pass');
  });

  test('a spent budget, a stopped loop and a corrupt index are each named, with the remedy', async () => {
    const m = createReviewer();
    m.useModel([], { max_calls_per_day: 1 }).correct('no, use pnpm');
    await m.pass();
    const gone = m.correct('never amend a commit');
    await m.pass();
    await m.call((store) => setMeta(store, 'daemon', { pid: 1, next_pass: null, problems: [] }));
    const { page, see } = await open(m);
    await see(/budget is spent \(1 of 1 call\).*Wait until tomorrow/);
    await see(/loop has stopped.*skillmine service install/);
    expect(await page.locator('body').innerText()).not.toMatch(FOR_INSIDERS);

    for (const problem of (await m.status()).problems) await see(problem);

    await page.goto('about:blank');
    rmSync(gone);
    writeFileSync(join(m.paths.state, 'index.db'), 'not a database'.repeat(100));
    await page.goBack();
    await see(/index was corrupt.*To read your sessions again, run/);
    await m.pass();
    await page.reload();
    await see('last pass just now');
    expect(await page.locator('body').innerText()).not.toContain('corrupt');
    await see('has lost the text of 1 session');
    await page.getByRole('button', { name: 'Dismiss', exact: true }).first().click();
    await expect.poll(() => page.locator('body').innerText()).not.toContain('has lost');
  });

  test('search finds small words, parts of words, projects and reasons, and filters before its cap', async () => {
    const m = createReviewer();
    const low = { confidence: 0.1, utility: 0.1, outcome_quality: 0.1, composite: 0.1 };
    const plain = { description: 'A thing.', trigger: '', tags: [], evidence: [] };
    const crowd = Array.from({ length: 210 }, (_, index) =>
      fromRecord(
        candidateFor(m.project, {
          ...plain,
          id: `f${index}`,
          name: `f${index}`,
          title: 'Filler',
          body: 'Always.',
          status: 'scratch',
        }),
      ),
    );
    await m.call((store) => saveCandidates(store, crowd));
    const source = { project: '/work/ledger', session_id: 's', segment: '' };
    await m.queue({
      ...plain,
      name: 'wanted',
      title: 'Wanted',
      body: 'Always use structured logging. 先写测试',
      source,
      score: low,
    });
    await m.call(rejectCandidate, 'wanted', { comment: 'Trop évident' });
    const { page, see } = await open(m, {}, '#scratch');
    await see('There are more');
    const finds = async (query) => {
      await page.getByRole('searchbox').fill('zebra');
      await see('No candidate matches');
      await page.getByRole('searchbox').fill(query);
      await see('Wanted', '.rows');
      expect(await page.getByRole('option').count(), query).toBe(1);
    };
    for (const query of ['use', 'loggi', 'logs', 'ledger', 'evident', '写测', 'ALWAYS use']) await finds(query);
    await page.getByLabel('Rejected').check();
    await finds('always');
  });

  test('messages name no flag, config key or validator text, and a Chinese name is spelt out', async () => {
    const m = createReviewer();
    await m.queue({
      status: 'scratch',
      score: { confidence: 0.48, utility: 0.9, outcome_quality: 0.7, composite: 0.7 },
    });
    const { page, press, see, ready } = await open(m, {}, '#scratch');
    await ready();
    await see('the miner was not sure enough (0.48; it needs 0.55)');
    for (const agent of ['Claude Code', 'Codex']) await page.getByLabel(agent).uncheck();
    await page.locator('.result .notice.warn').waitFor();
    expect(await page.locator('body').innerText()).not.toMatch(FOR_INSIDERS);
    await page.getByLabel('Codex').check();
    await press('s');
    await press('e');
    await page.getByLabel('Title').fill('x'.repeat(301));
    await see('"title" is too long: it may have 300 characters');
    await page.getByLabel('Title').fill('提交前运行测试');
    await page.getByLabel('Name').fill('提交前运行测试');
    await see('skills/ti-jiao-qian-yun-xing-ce-shi/SKILL.md');
  });

  test.each([1360, 320])('at a width of %i, a message covers nothing and no tab is cut off', async (width) => {
    const m = createReviewer();
    for (const name of ['first', 'second']) await m.queue({ name, title: name, body: 'A line.\n'.repeat(60) });
    const { page, press, see, ready } = await open(m, { viewport: { width, height: 700 } });
    await ready('first');
    await press('i');
    await ready('second');
    await see('Installed first');
    const [toast, main] = [await page.locator('.toast').boundingBox(), await page.locator('main').boundingBox()];
    expect(toast.y).toBeGreaterThanOrEqual(main.y + main.height);
    for (const key of '01234') {
      await press(key);
      await page.locator('h1').first().waitFor();
      const cut = await page
        .locator('html, nav, nav a, .side, .segmented, .segmented label, .pane-scroll, .dashboard')
        .evaluateAll((all) =>
          all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.outerHTML.slice(0, 80)),
        );
      expect(cut).toEqual([]);
    }
  });
});
