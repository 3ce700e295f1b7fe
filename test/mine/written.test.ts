import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Gate } from '../../src/mine/backends/gate.js';
import { writtenNear } from '../../src/mine/written.js';
import { withStore } from '../../src/store/open.js';
import { createMachine } from '../support/machine.js';
import { draft } from '../support/records.js';
import { writeFile } from '../support/scratch.js';

const LINE = 'Use pnpm for installs, with the zebra registry';

function setUp(config = {}, reply = []) {
  const machine = createMachine().useModel(reply, config);
  const token = `${'gh'}p_${randomBytes(20).toString('hex')}`;
  writeFile(join(machine.home, '.claude/CLAUDE.md'), `- ${LINE} and ${token}.\n- Never mention the walrus.\n`);
  machine.correct('No, use pnpm for installs');
  return { ...machine, token };
}

test('the miner and the judge see the nearest line, redacted, and no other', async () => {
  const lesson = draft({ title: 'Pin pnpm installs to a lockfile', body: 'Pass `--frozen-lockfile`.' });
  const machine = setUp({ model_judge: true }, [lesson]);
  const notices = [];
  await machine.pass({ onNotice: (notice) => notices.push(notice) });
  expect(notices).toEqual([expect.stringContaining('send_instructions')]);
  const [miner, judge] = machine.prompts();
  expect([miner, judge]).toEqual([expect.stringContaining(LINE), expect.stringContaining(LINE)]);
  expect(miner + judge).not.toMatch(new RegExp(`walrus|${machine.token.slice(4, 14)}`));
});

test('send_instructions turns it off', async () => {
  const machine = setUp({ send_instructions: false });
  await machine.pass();
  expect(machine.prompts()).toEqual([expect.not.stringContaining('zebra')]);
});

test('an earlier "no" to the lines alone still holds', async () => {
  const machine = setUp();
  const stored = { v: 1, backends: { command: 'allowed' }, instructions: { command: 'declined' } };
  writeFile(join(machine.paths.state, 'consent.json'), JSON.stringify(stored));
  await machine.pass();
  expect(machine.prompts()).toEqual([expect.not.stringContaining('zebra')]);
});

test('a line goes only to the vendor whose agent loads it, and not from an excluded folder', async () => {
  const machine = setUp({ exclude_projects: ['vault'] });
  const project = join(machine.home, 'shop');
  writeFile(join(project, 'CLAUDE.md'), '@vault/notes.md');
  writeFile(join(project, 'vault/notes.md'), 'Use pnpm for installs of the secret kind.');
  const sent = (agent, origin, origins) =>
    withStore(machine.workspace(), (store) => {
      const from = { origin, session: 's', project: { id: '', path: project }, visited: [], file: '', time: null };
      const topics = [{ agent, from, text: 'use pnpm for installs' }];
      return writtenNear(topics, new Gate(store, machine.workspace()), { backend: 'claude_cli', origins }).length;
    });
  expect(await sent('claude_code', 'claude_code', ['claude_code'])).toBe(1);
  expect(await sent('codex', 'codex', ['codex'])).toBe(0);
  expect(await sent('jsonl_dir', 'codex', ['codex'])).toBe(0);
});
