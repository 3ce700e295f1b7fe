import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import which from 'which';
import { scratchDir } from './scratch.js';

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);

/** The browser tests are slow, so they run only where SKILLMINE_TEST_BROWSER is set, as it is in CI. */
export const skipsBrowser = !process.env.SKILLMINE_TEST_BROWSER;
if (skipsBrowser) process.stderr.write('No Chromium on PATH, so the browser tests are skipped.\n');

export function launchBrowser() {
  if (!executablePath) throw new Error('SKILLMINE_TEST_BROWSER is set, and there is no Chromium on PATH.');
  return chromium.launch({ executablePath, env: { HOME: scratchDir(), PATH: process.env.PATH } });
}

/** Starts `skillmine ui` for the length of the test. */
export async function startUi(machine, args = ['--no-open', '--port', '0']) {
  const ui = machine.start('ui', ...args);
  onTestFinished(() => ui.child.kill() && ui.exit);
  const url = new URL(await vi.waitUntil(() => /http:\S+(?=\n)/.exec(ui.output)?.[0], 30_000));
  const token = url.searchParams.get('token');
  const call = async (method, request = {}) => {
    const init = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(request) };
    const response = await fetch(`${url.origin}/api/${method}`, init);
    return { status: response.status, ...(await response.json()) };
  };
  return Object.assign(ui, { url, token, call });
}

/** One browser for all the tests of a suite. Returns `openPage` for it. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());
  return (machine, options = {}, address = '') => openPage(browser, machine, options, address);
}

/** The page in a new tab. `faults` gathers script errors, CSP violations and requests to other origins. */
export async function openPage(browser, machine, options = {}, address = '') {
  const ui = await startUi(machine);
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, reducedMotion: 'reduce', ...options });
  onTestFinished(async ({ task }) => {
    if (task.result?.errors) process.stderr.write(`The page showed:\n${await page.locator('body').innerText()}\n`);
    await page.close();
  });
  page.setDefaultTimeout(20_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => /Content.Security.Policy|Trusted/i.test(message.text()) && faults.push(message.text()),
  );
  page.on('request', (request) => request.url().startsWith(ui.url.origin) || faults.push(request.url()));
  await page.goto(ui.url.href + address);
  return {
    ui,
    page,
    faults,
    press: (key) => page.keyboard.press(key),
    see: (text, within = 'body') => page.locator(within).getByText(text).filter({ visible: true }).first().waitFor(),
    /** Until the preview of this title is showing, and can be approved. */
    async ready(title) {
      if (title) await page.getByRole('heading', { level: 1, name: title }).waitFor();
      await page.locator('.actions .primary[aria-disabled=false]').waitFor();
    },
  };
}
