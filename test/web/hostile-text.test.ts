import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser, openPage, skipsBrowser } from '../support/browser.js';
import { createReviewer } from '../support/review.js';

const hostile = (field) =>
  `${field}"'></textarea></script><img src=x onerror=alert(1) class=planted>[a](javascript:alert(1))\u202e\u200b${'W'.repeat(120)}`;

test.skipIf(skipsBrowser)('hostile text in every field stays text, in every view and dialog', async () => {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const machine = createReviewer();
  const fields = (...names) => Object.fromEntries(names.map((name) => [name, hostile(name)]));
  const score = { confidence: 1, utility: 1, outcome_quality: 1, composite: 1 };
  await machine.queue({ id: 'rival', name: 'rival', title: hostile('rival'), status: 'scratch', evidence: [] });
  await machine.queue({
    ...fields('id', 'title', 'description', 'trigger', 'body', 'outcome_reason', 'created'),
    tags: [hostile('tag')],
    score: { ...score, parts: { [`utility.${hostile('part')}`]: 0.1 } },
    signals: { ungrounded_commands: [hostile('command')] },
    source: { ...fields('session_id', 'segment'), project: hostile('project').replaceAll('/', '') },
    judge: { verdict: 'weak', reason: hostile('judge') },
    conflicts: ['rival'],
    response_guard: { mode: 'forbidden_terms', forbidden_terms: [hostile('term')] },
    evidence: [{ ...fields('quote', 'agent', 'project', 'session_id', 'file', 'time', 'context'), offset: 0 }],
  });
  const { page, press, see, ready, faults } = await openPage(browser, machine);
  const check = async (...names) => {
    for (const name of names) await see(`${name}"'></textarea>`);
    expect(await page.locator('body :is(img, script, iframe, .planted), main a').count()).toBe(0);
    expect(await page.locator('body').innerText()).not.toMatch(/[\u202e\u200b]/);
    const boxes = page.locator('html, .pane-scroll, .rows, .dialog-body');
    expect(await boxes.evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).length)).toBe(0);
  };

  await ready();
  await page.locator('.quote summary').click();
  await page.locator('.breakdown summary').click();
  await check('title', 'description', 'trigger', 'body', 'outcome_reason', 'part', 'command', 'judge', 'rival', 'term');
  await check('quote', 'agent', 'file', 'context');
  await see('<U+202E><U+200B>', '.preview');
  await press('e');
  expect(await page.getByLabel('Body').inputValue()).toBe(hostile('body'));
  await page.getByRole('button', { name: 'Discard' }).click();
  await press('r');
  await page.getByLabel('Why?').fill(hostile('comment'));
  await check('title');
  await press('Enter');
  await see('The queue is clear');
  await press('2');
  await ready();
  await check('comment');
  await press('i');
  await see('hidden-unicode', 'dialog');
  await check('body');
  await page.getByRole('button', { name: 'Acknowledge' }).click();
  await see('This is installed');
  await press('3');
  await see('too early', '.effect');
  await check('title', 'body', 'quote');
  expect(faults).toEqual([]);
});
