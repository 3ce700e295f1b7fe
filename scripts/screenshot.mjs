// Takes the README's picture: the Repeats screen, filled from the sample home. It needs a build, and Chromium on PATH.
//   node scripts/screenshot.mjs

import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { chromium } from 'playwright-core';
import which from 'which';

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const picture = inRepository('docs/images/repeats.png');
const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);
if (!executablePath) throw new Error('There is no Chromium on PATH.');

// A home and an environment of its own, so that none of your sessions can get into the picture.
const { stdout: home } = await execaNode(inRepository('examples/sample-home.mjs'));
const env = { HOME: home, USERPROFILE: home, PATH: process.env.PATH };
const skillmine = (...args) => execaNode(inRepository('dist/cli.js'), args, { env, extendEnv: false, ipc: false });
try {
  await skillmine();
  const ui = skillmine('ui', '--no-open', '--port', '0');
  try {
    const [line] = await Promise.race([once(createInterface(ui.stdout), 'line'), ui]);
    await photograph(`${/http:\S+/.exec(line)}#repeats`);
  } finally {
    ui.kill();
    await Promise.allSettled([ui]);
  }
  console.log(`Wrote ${picture}.`);
} finally {
  rmSync(home, { recursive: true, force: true });
}

async function photograph(url) {
  const browser = await chromium.launch({ executablePath, env });
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 720 }, reducedMotion: 'reduce' });
    await page.goto(url);
    await page.locator('.repeat .quote').first().waitFor();
    await page.getByText('last pass').waitFor();
    await page.screenshot({ path: picture });
  } finally {
    await browser.close();
  }
}
