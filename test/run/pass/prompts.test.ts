import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../../support/machine.js';
import { RULES } from '../../support/patterns.js';
import { claudeSession, codexSession, jsonl } from '../../support/records.js';
import { writeFile } from '../../support/scratch.js';
import { repeatsOf } from '../../support/themes.js';

const typed = (display, day, extra = {}) => ({
  display,
  timestamp: Date.UTC(2025, 5, day),
  project: '/work/shop',
  sessionId: `old-${day}`,
  ...extra,
});
const writeHistory = (machine, agent, records) =>
  writeFile(join(machine.home, `.${agent}/history.jsonl`), jsonl(records));

test('prompt history counts each turn once, is never sent, and can be turned off', async () => {
  const machine = createMachine().useModel([]);
  const session = claudeSession();
  const turn = session.user('rebase onto trunk');
  const twin = { timestamp: Date.parse(turn.timestamp) - 900 };
  const records = [1, 2, 3].map((day) => typed(`rebase onto trunk, heron${day}`, day));
  writeHistory(machine, 'claude', [
    ...records,
    typed('rebase onto trunk', 4, { ...twin, sessionId: session.id }),
    typed('!ls', 5),
    typed('/model opus', 5),
  ]);
  expect(repeatsOf(machine)).toMatchObject([{ turns: 4 }]);
  machine.writeClaude(session.id, [turn, session.agent('Done.')]);
  writeHistory(machine, 'claude', [...records, typed('rebase onto trunk', 4, { ...twin, sessionId: undefined })]);
  await machine.configure({ model_judge: true }).pass();
  expect(repeatsOf(machine)).toMatchObject([{ turns: 4, sessions: 4 }]);
  expect(machine.prompts().join()).toContain('rebase onto trunk');
  expect(machine.prompts().join()).not.toContain('heron');
  expect(machine.said()).toHaveLength(4);
  expect(repeatsOf(machine.configure({ prompt_history: false }))).toEqual([]);
});

test('a past prompt of unknown project is not stored while anything is excluded, or after a project is forgotten', () => {
  const lines = [1, 2, 3].map((day) => ({
    session_id: `old-${day}`,
    ts: Date.UTC(2025, 5, day) / 1000,
    text: 'feed the zanzibar heron',
  }));
  const machine = createMachine(RULES);
  const session = codexSession({ cwd: '/work/secret' });
  machine.writeCodex(session.id, [session.meta(), session.user('tidy up'), session.agent('Done.')]);
  writeHistory(machine, 'codex', lines);
  expect(repeatsOf(machine)).toMatchObject([{ sessions: 3, projects: [] }]);
  expect(repeatsOf(machine.configure({ exclude_projects: ['/work/other'] }))).toEqual([]);
  expect(machine.stored()).not.toContain('zanzibar');
  expect(repeatsOf(machine.configure({ exclude_projects: [] }))).toHaveLength(1);
  machine.run('forget', '--project', '/work/secret', '--yes');
  writeHistory(machine, 'codex', lines.toReversed());
  expect(repeatsOf(machine)).toEqual([]);
  expect(machine.stored()).not.toContain('zanzibar');
});
