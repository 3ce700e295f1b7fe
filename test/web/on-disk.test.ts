// What is on disk is what the page says.
import { appendFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { addLesson, installCandidate } from '../../src/lessons/review/install.js';
import { editCandidate } from '../../src/lessons/review/revisions.js';
import { undoDecision } from '../../src/lessons/review/undo.js';
import { skipsBrowser, useBrowser } from '../support/browser.js';
import { createRepository, git } from '../support/git.js';
import { createReviewer, editLesson } from '../support/review.js';
import { scratchDir, writeFile } from '../support/scratch.js';
import { withRepeats } from '../support/themes.js';

const read = (path) => readFileSync(path, 'utf8');

describe.skipIf(skipsBrowser)('the page and the disk, in Chromium', () => {
  const open = useBrowser();

  test("one key installs a project's lesson privately, and it is archived in its renamed folder", async () => {
    const m = createReviewer({ mining_backend: 'rules' });
    createRepository(m.project, 'git@example.com:acme/shop.git');
    await m.queue({ scope: 'project' });
    const { press, see, ready, page } = await open(m, {}, '#queue');
    await ready('Use pnpm');
    await press('i');
    await see('Installed');
    const [{ scope, targets }] = m.journal('lessons');
    expect([scope, git(m.project, 'status', '--porcelain')]).toEqual(['private', '']);

    m.correct('thanks', { cwd: m.project });
    await m.pass();
    renameSync(m.project, m.at('store'));
    m.correct('thanks', { cwd: m.at('store') });
    await m.pass();
    const file = targets[0].path.replace(m.project, m.at('store'));
    expect(read(file)).toContain('pnpm add');
    await press('3');
    await page.getByRole('button', { name: 'Archive' }).click();
    await see('Archived');
    expect(() => read(file)).toThrow('ENOENT');
  });

  test('a folder that is gone is named with a way on, and an unrelated namesake as a clash', async () => {
    const m = createReviewer();
    await m.queue({ scope: 'project', form: 'skill' });
    rmSync(m.project, { recursive: true });
    writeFile(
      m.at('.claude/skills/use-pnpm/SKILL.md'),
      '---\ndescription: Draw a chart of sales.\n---\n\nPlot each month.\n',
    );
    const { press, see, page } = await open(m, {}, '#queue');
    await see(/does not exist here.*as a memory/);
    await press('g');
    await see('The name "use-pnpm" is taken');
    expect(await page.locator('main').innerText()).not.toContain('says this');
  });

  test('after edit, install, undo and undo, the history ends on the first text', async () => {
    const m = createReviewer();
    const id = await m.queue();
    await m.call(editCandidate, id, { body: 'Run yarn.' });
    await m.call(installCandidate, id);
    await m.call(undoDecision);
    await m.call(undoDecision);
    const { page, press, see, ready, ui } = await open(m, {}, '#queue');
    await ready('Use pnpm');
    await press('h');
    await see('The first text');
    const { result } = await ui.call('revisions', { id });
    expect(result[0].fields.body).toBe('Run `pnpm add <name>`.');
    expect(await page.locator('dialog .card').first().innerText()).toMatch(/Run yarn[\s\S]*pnpm add/);
  });

  test('an edit to a candidate that was installed meanwhile is refused, and can be saved to the lesson', async () => {
    const m = createReviewer();
    const id = await m.queue();
    const { page, press, see, ready } = await open(m, {}, '#scratch');
    await ready('Use pnpm');
    await press('e');
    await page.locator('[name=body]').fill('Run yarn.');
    const { path } = await m.call(installCandidate, id);
    await page.getByRole('button', { name: 'Save' }).click();
    await see('installed meanwhile');
    expect(read(path)).toContain('pnpm add');
    await press('3');
    await see('Skill', '.eyebrow');
    await page.getByRole('button', { name: 'Save' }).click();
    await see('Saved use-pnpm');
    expect(read(path)).toContain('Run yarn.');
  });

  test('"Keep my edit" gives the other copies the edit, and nothing else', async () => {
    const m = createReviewer();
    await m.call(addLesson, m.home, { edits: { name: 'list-ids', body: 'Print $1.' } });
    appendFileSync(m.at('.claude/skills/list-ids/SKILL.md'), '\nSort them.\n');
    const { page, see } = await open(m, {}, '#lessons');
    await page.getByRole('button', { name: 'Keep my edit' }).click();
    await see('Took your edit');
    expect(read(m.at('.agents/skills/list-ids/SKILL.md'))).toContain('Print $1.\n\nSort them.');
  });

  test('a command whose steps ran in its sessions has no warning, nor has a cap of 0', async () => {
    const m = withRepeats(createReviewer({ mining_backend: 'rules' }));
    await m.pass();
    m.useModel([], { max_calls_per_day: 0 }).correct('never amend a commit');
    await m.pass();
    const { page, see, ready } = await open(m, {}, '#queue');
    await ready();
    await see('git push', '.preview');
    expect(await page.locator('body').innerText()).not.toMatch(/appear nowhere|tomorrow/);
  });

  test("a catalog's change shows the user's own edit going", async () => {
    const [author, m, folder] = [createReviewer(), createReviewer(), scratchDir()];
    const share = () => {
      author.run('export', folder);
      return m.run('import', folder).json().queued[0].id;
    };
    await author.call(addLesson, author.home, { edits: { name: 'use-pnpm', body: 'Use it.' } });
    await m.call(installCandidate, share());
    await m.call(editLesson, 'use-pnpm', { body: 'But not in CI.' });
    await author.call(editLesson, 'use-pnpm', { body: 'Use version 10.' });
    share();
    const { see } = await open(m, {}, '#queue');
    await see('replaces your edit');
    await see('But not in CI.', '[aria-label="Changes to the installed version"]');
  });
});
