import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Gate } from '../../src/mine/backends/gate.js';
import { paragraphsNear } from '../../src/mine/written.js';
import { withStore } from '../../src/store/open.js';
import { createMachine } from '../support/machine.js';
import { draft } from '../support/records.js';
import { writeFile } from '../support/scratch.js';
import { sorter } from '../support/themes.js';

const LINE = 'Use pnpm for installs, with the zebra registry';

function setUp(config = {}, reply = []) {
  const wish = { id: 'pnpm', label: 'Use pnpm for installs', kind: 'wish', when: ['pnpm'] };
  const machine = createMachine().useModel(sorter([wish], reply), config);
  const token = `${'gh'}p_${randomBytes(20).toString('hex')}`;
  writeFile(join(machine.home, '.claude/CLAUDE.md'), `${LINE} and ${token}.\n\nNever mention the walrus.\n`);
  machine.correct('No, use pnpm for installs');
  return { ...machine, token };
}

test('the writer and the judge see the nearest paragraph, redacted, and no other', async () => {
  const lesson = draft({ title: 'Pin pnpm installs to a lockfile', body: 'Pass `--frozen-lockfile`.' });
  const machine = setUp({ model_judge: true }, [{ ...lesson, evidence: ['npm install dayjs'], category: 'technique' }]);
  const notices = [];
  await machine.pass({ onNotice: (notice) => notices.push(notice) });
  expect(notices).toEqual([expect.stringContaining('send_instructions')]);
  const [, miner, judge] = machine.prompts();
  expect([miner, judge]).toEqual([expect.stringContaining(LINE), expect.stringContaining(LINE)]);
  expect(miner + judge).not.toMatch(new RegExp(`walrus|${machine.token.slice(4, 14)}`));
});

test.each([
  [[{ theme: 'T1', paragraph: 'P1' }], 1, 'scratch'],
  [[], undefined, 'pending'],
])('the model decides whether a theme is written down: %j', async (written, line, status) => {
  const machine = setUp({}, { written, candidates: [draft({ title: 'Use pnpm for installs', themes: ['T1'] })] });
  machine.correct('pnpm, please');
  await machine.pass();
  expect(machine.run('repeats', '--json').json()[0].written?.line).toBe(line);
  expect(machine.candidates()).toMatchObject([{ status }]);
});

test('send_instructions turns it off', async () => {
  const machine = setUp({ send_instructions: false });
  await machine.pass();
  expect(machine.prompts()).toEqual(Array(2).fill(expect.not.stringContaining('zebra')));
});

test('an earlier "no" to the lines alone still holds', async () => {
  const machine = setUp();
  const stored = { v: 1, backends: { command: 'allowed' }, instructions: { command: 'declined' } };
  writeFile(join(machine.paths.state, 'consent.json'), JSON.stringify(stored));
  await machine.pass();
  expect(machine.prompts()).toEqual(Array(2).fill(expect.not.stringContaining('zebra')));
});

test('a line goes only to the vendor whose agent loads it, and not from an excluded folder', async () => {
  const machine = setUp({ exclude_projects: ['vault'] });
  const project = join(machine.home, 'shop');
  writeFile(join(project, 'CLAUDE.md'), '@vault/notes.md');
  writeFile(join(project, 'vault/notes.md'), 'Use pnpm for installs of the secret kind.');
  const sent = (agent, origin, origins) =>
    withStore(machine.workspace(), (store) => {
      const from = { origin, session: 's', project: { id: '', path: project }, visited: [], file: '', time: null };
      return paragraphsNear(['use pnpm for installs'], [{ ...from, agent }], new Gate(store, machine.workspace()), {
        backend: 'claude_cli',
        origins,
      }).length;
    });
  expect(await sent('claude_code', 'claude_code', ['claude_code'])).toBe(1);
  expect(await sent('codex', 'codex', ['codex'])).toBe(0);
  expect(await sent('jsonl_dir', 'codex', ['codex'])).toBe(0);
});
