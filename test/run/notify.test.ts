import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { notify } from '../../src/run/notify.js';
import { scratchDir, writeProgram } from '../support/scratch.js';

const TITLE = '-e "lessons"';
const TEXT = `it's $(x) <b>&\\n\0\ncafé`;
const SHOWN = `it's $(x) <b>&\\n café`;
const hostWith = (PATH) => ({ home: scratchDir(), env: { PATH }, now: Date.now });

async function show(platform, tool) {
  const bin = scratchDir();
  const log = join(bin, 'call.json');
  const record = 'JSON.stringify({ args: process.argv.slice(2), env: process.env })';
  writeProgram(join(bin, tool), `require('fs').writeFileSync(${JSON.stringify(log)}, ${record});`);
  await notify(hostWith(bin), platform, TITLE, TEXT);
  return JSON.parse(readFileSync(log, 'utf8'));
}

test('on macOS the text is an argument of a fixed script', async () => {
  const { args } = await show('darwin', 'osascript');
  expect(args.slice(-3)).toEqual(['--', TITLE, SHOWN]);
  expect(args.slice(0, -3).join()).not.toMatch(/lessons|café/);
});

test('on Linux the text is neither an option nor markup', async () => {
  const { args } = await show('linux', 'notify-send');
  expect(args.slice(-3)).toEqual(['--', TITLE, `it's $(x) &lt;b&gt;&amp;\\\\n café`]);
});

test('on Windows the text travels in variables', async () => {
  const { args, env } = await show('win32', 'powershell');
  expect(env).toMatchObject({ SKILLMINE_NOTICE_TITLE: TITLE, SKILLMINE_NOTICE_TEXT: SHOWN });
  expect(args.join()).not.toMatch(/lessons|café/);
});

test('a missing or failing tool is no error', async () => {
  const bin = scratchDir();
  await expect(notify(hostWith(bin), 'linux', TITLE, TEXT)).resolves.toBeUndefined();
  writeProgram(join(bin, 'notify-send'), 'process.exit(1)');
  await expect(notify(hostWith(bin), 'linux', TITLE, TEXT)).resolves.toBeUndefined();
});
