import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listRepeats } from '../../src/lessons/report/repeats.js';
import { withStore } from '../../src/store/open.js';
import { createMachine } from '../support/machine.js';
import { claudeSession, codexSession, jsonl } from '../support/records.js';
import { writeFile, writeProgram } from '../support/scratch.js';
import { NO_SKIPS, SKIPS, say, sorter } from '../support/themes.js';

const OTHERS = ['tidy the basket page', 'raise the upload limit'];
const rowsOf = (machine) =>
  withStore(machine.workspace(), (store) => listRepeats(store, machine.workspace(), { all: true }));
const sizes = async (machine) => (await rowsOf(machine)).map(({ label, sessions }) => [label, sessions]);
const sortings = (machine) => machine.prompts().filter((prompt) => prompt.includes('<turns>'));
const linesOf = (prompt) => Array.from(prompt.matchAll(/^\[\d+\] (.*)/gm), ([, text]) => text);

async function sorted(config = {}) {
  const machine = say(createMachine(config).useModel(sorter([NO_SKIPS])), [...SKIPS, ...OTHERS]);
  await machine.pass();
  return machine;
}

test('wordings that share no word are one theme, which outlives the index and the transcripts', async () => {
  const machine = await sorted();
  const [row] = await rowsOf(machine);
  expect(row).toMatchObject({ label: 'Never skip a test', kind: 'wish', sorted_by: 'model', sessions: 4 });
  expect(linesOf(machine.prompts()[0])).toEqual([...SKIPS, ...OTHERS].reverse());
  for (const { file } of machine.moments().filter(({ lines }) => SKIPS.includes(lines[0][1]))) rmSync(file);
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(machine.paths.state, `index.db${suffix}`), { force: true });
  expect(await machine.pass()).toMatchObject({ calls: 0, backlog: 0 });
  expect(await rowsOf(machine)).toMatchObject([{ id: row.id, sessions: 4 }]);
});

test('a wording is sent once, a prompt history only inherits, and a refusal comes with its command', async () => {
  const machine = await sorted();
  const old = (display, at) => ({
    display,
    timestamp: Date.UTC(2025, 5, at),
    project: '/work/shop',
    sessionId: `old-${at}`,
  });
  writeFile(join(machine.home, '.claude/history.jsonl'), jsonl([old(SKIPS[1], 1), old('a private remark', 2)]));
  const { id, user, deny } = claudeSession();
  machine.writeClaude(id, [user('Take the skip out.'), deny('rm -r dist', 'not that')]);
  await machine.pass();
  expect(linesOf(sortings(machine)[1])).toEqual(['not that (after stopping the agent at: rm -r dist)']);
  expect(sortings(machine)[1]).toContain('- no-skips (wish): Never skip a test');
  expect(await sizes(machine)).toEqual([['Never skip a test', 6]]);
});

test('numbers that do not exist, twins and a renamed id give one theme', async () => {
  const theme = (id, turns, label = 'Never skip a test') => ({ id, label, kind: 'wish', turns });
  const machine = say(createMachine(), SKIPS).useModel({
    themes: [
      theme('no-skips', [1, 0, 99, 'x']),
      theme('No_Skips', ['2'], 'Other'),
      theme('twin', [3]),
      null,
      { id: 4 },
    ],
  });
  await machine.pass();
  await say(machine.useModel({ themes: [theme('renamed', [1], 'never skip a test.')] }), ['leave it running']).pass();
  expect(await sizes(machine)).toEqual([['Never skip a test', 4]]);
});

test('of a reply that breaks off, what is whole is kept, and the other turns are asked about again', async () => {
  const machine = say(createMachine(), SKIPS).useModel((prompt, earlier) =>
    earlier === 0
      ? '{"themes":[{"id":"a","label":"Never skip","kind":"wish","turns":[1,2,3'
      : { themes: prompt.includes('<turns>') ? [{ id: 'a', turns: [1] }] : [] },
  );
  await machine.pass();
  await machine.pass();
  expect(sortings(machine).map((prompt) => linesOf(prompt).length)).toEqual([4, 2]);
  expect(await sizes(machine)).toEqual([['Never skip', 3]]);
});

test.each([
  ['gives no themes', () => [], {}],
  ['has a small context', sorter([{ ...NO_SKIPS, when: ['squash'] }]), { max_prompt_chars: 4000 }],
])('a model that %s leaves the grouping to words, and is not asked again', async (_, model, config) => {
  const machine = say(createMachine(config).useModel(model), Array(3).fill('squash the commits'));
  await machine.pass();
  expect((await machine.pass()).calls).toBe(0);
  expect(await rowsOf(machine)).toMatchObject([{ label: 'squash the commits', sorted_by: 'words', sessions: 3 }]);
});

test('1,500 turns are sorted, and their ten largest themes written and judged, in one default pass', async () => {
  const themes = Array.from({ length: 30 }, (_, at) => ({
    id: `t${at}`,
    label: `Job ${at}`,
    kind: 'request',
    when: [`job${at};`],
  }));
  const draft = {
    name: 'job',
    title: 'Job',
    description: 'd',
    category: 'workflow',
    body: 'Do it.',
    llm_confidence: 0.9,
    llm_utility: 0.9,
  };
  const machine = createMachine().useModel(sorter(themes, [{ ...draft, evidence: ['see to job0;'] }]), {
    model_judge: true,
  });
  for (let session = 0; session < 50; session += 1) {
    const { id, user, agent } = claudeSession();
    const words = (at) => `see to job${(at * session) % 30}; turn ${session} ${at} ${'and then some more '.repeat(7)}`;
    machine.writeClaude(
      id,
      Array.from({ length: 30 }, (_, at) => [user(words(at)), agent('Done.')]),
    );
  }
  const notices = [];
  await machine.pass({ onNotice: (notice) => notices.push(notice) });
  expect(notices.join()).toMatch(/yet to sort 1500 turns, which takes about \d calls/);
  expect(sortings(machine).flatMap(linesOf)).toHaveLength(1500);
  expect(machine.prompts().find((prompt) => prompt.includes('## T1,'))).toContain('## T10,');
  expect(machine.journal('usage').at(-1).purpose).toBe('judge');
});

test('the list of known themes is bounded, and a spent budget still leaves the newest written', async () => {
  const turns = Array.from({ length: 150 }, (_, at) => `wish ${at}: ${'keep it so '.repeat(12)}`);
  const machine = say(createMachine({ max_prompt_chars: 5000 }), turns).useModel((prompt) => ({
    themes: Array.from(prompt.matchAll(/^\[(\d+)\] (wish \d+)/gm), ([, n, label]) => ({
      id: label,
      label,
      kind: 'wish',
      turns: [n],
    })),
  }));
  expect(await machine.pass()).toMatchObject({ limit: 'max_calls_per_run' });
  for (const prompt of machine.prompts()) expect(prompt.length).toBeLessThanOrEqual(5000);
  expect(linesOf(machine.prompts()[0])[0]).toContain('wish 149');
  expect(machine.prompts().join()).toContain('## T1, a wish');
});

test('the user moves, joins and renames, which wins over the model and can be undone', async () => {
  const pushes = { id: 'push', label: 'Push', kind: 'request', when: ['ship', 'zebra'] };
  const machine = say(createMachine().useModel(sorter([NO_SKIPS, pushes])), [...SKIPS, 'ship it', 'ship this']);
  await machine.pass();
  const [skips, push] = await rowsOf(machine);
  const zebra = skips.evidence.find(({ quote }) => quote.includes('zebra')).id;
  const run = async (...args) => {
    expect(machine.run(...args).status).toBe(0);
    return sizes(machine);
  };
  expect(await run('repeats', 'move', zebra, '--none', '--from', push.id)).toEqual([
    [skips.label, 4],
    ['Push', 2],
  ]);
  await run('review', 'undo');
  await run('repeats', 'move', zebra.slice(0, 8), push.id);
  await run('repeats', 'rename', push.id, 'Ship it');
  expect((await run('--remine')).sort()).toEqual([
    [skips.label, 3],
    ['Ship it', 3],
  ]);
  expect(sortings(machine)).toHaveLength(2);
  expect(await run('repeats', 'join', push.id, skips.id)).toEqual([['Ship it', 6]]);
  for (let count = 0; count < 2; count += 1) await run('review', 'undo');
  expect(await run('review', 'undo')).toEqual([
    [skips.label, 4],
    ['Push', 3],
  ]);
  expect(await run('repeats', 'dismiss', push.id)).toEqual([
    [skips.label, 4],
    ['Push', 3],
  ]);
  expect(machine.run('repeats', 'move', zebra).status).toBe(2);
});

test('a row that words made hands its id and its dismissal to the theme that takes its turns', async () => {
  const machine = say(createMachine({ mining_backend: 'rules' }), [
    ...Array(3).fill('squash the commits'),
    'fold them',
  ]);
  const [{ id }] = machine.run('repeats', '--json').json();
  machine.run('repeats', 'dismiss', id);
  await machine.useModel(sorter([{ id: 's', label: 'Squash', kind: 'request', when: ['squash', 'fold'] }])).pass();
  expect(await rowsOf(machine)).toMatchObject([{ id, label: 'Squash', sessions: 4, dismissed: true }]);
});

test.each([
  ['forget', (machine) => machine.run('forget', '--project', '/work/secret', '--yes')],
  ['an exclusion', (machine) => machine.configure({ exclude_projects: ['/work/secret'] }).pass()],
])('%s takes a label with its source, and the theme goes by what else was said', async (_, remove) => {
  const theme = { ...NO_SKIPS, id: 'zanzibar', label: 'Run the zanzibar tests', when: [...SKIPS, 'zanzibar'] };
  const machine = say(say(createMachine().useModel(sorter([theme])), SKIPS), ['zanzibar again'], {
    cwd: '/work/secret',
  });
  await machine.pass();
  await remove(machine);
  expect(machine.stored()).not.toContain('zanzibar');
  expect(await sizes(machine)).toEqual([['take the skip out', 4]]);
});

test('under auto, a vendor sees no label or wording of another, and an identical turn joins their themes', async () => {
  const machine = createMachine({ model_judge: false });
  const log = join(machine.home, 'seen');
  writeFile(join(machine.paths.state, 'consent.json'), JSON.stringify({ v: 2, backends: { claude_cli: 'allowed' } }));
  const codex = (words) => {
    const session = codexSession();
    machine.writeCodex(session.id, [session.meta(), session.user(words), session.agent('Done.')]);
  };
  for (const words of SKIPS) codex(words);
  await machine.useModel(sorter([NO_SKIPS])).pass();
  writeProgram(
    join(machine.bin, 'claude'),
    `if (process.argv.includes('--help') || process.argv.includes('--version')) process.exit(0);
     require('fs').appendFileSync(${JSON.stringify(log)}, require('fs').readFileSync(0));
     console.log(JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result: '{"themes":[]}' }));`,
  );
  await say(machine.configure({ mining_backend: 'auto' }), [SKIPS[2], 'tidy up']).pass();
  const seen = readFileSync(log, 'utf8');
  expect(seen).toMatch(/- \w{8} \(wish\): take the skip out/);
  expect(seen).not.toMatch(/no-skips|Never skip|zebra/);
  expect(await sizes(machine)).toEqual([['Never skip a test', 5]]);
});

test('a lesson is its theme: one count in the list and the report, shown to the sorter, and recalled by its wordings', async () => {
  const machine = await sorted();
  const lesson = { name: 'keep-all-on', title: 'Keep all on', body: 'Mend a red one.', said: [SKIPS[0]] };
  machine.run('lessons', 'add', '--edits', '-', '--as', 'memory', '--scope', 'global', {
    input: JSON.stringify(lesson),
  });
  expect(machine.run('recall', 'take the skip out').stdout).toContain('Mend a red one.');
  say(machine.useModel(sorter([{ id: 'keep-all-on', when: ['xit'] }])), ['no xit here', 'skip the intro'], {
    daysAgo: -0.01,
  });
  const report = () => machine.run('report', '--json').json()[0];
  expect(report()).toMatchObject({ corrections_before: 4, corrections_since: 0, sessions_unmined: 2 });
  await machine.pass();
  expect(sortings(machine)[1]).toContain('- keep-all-on (wish): Keep all on');
  expect(report()).toMatchObject({ corrections_before: 4, corrections_since: 1, verdict: 'still corrected' });
  expect(await sizes(machine)).toEqual([['Never skip a test', 5]]);
});

test('a command is in use when it is typed, in any agent, and is never "still corrected"', () => {
  const machine = createMachine({ mining_backend: 'rules' });
  const lesson = {
    name: 'commit',
    title: 'Commit',
    body: 'Commit $ARGUMENTS with the trailer.',
    said: ['commit this'],
  };
  machine.run('lessons', 'add', '--edits', '-', '--as', 'command', '--scope', 'global', {
    input: JSON.stringify(lesson),
  });
  expect(machine.run('recall', 'commit').stdout).toMatch(/Commit <what the user asks for> with/);
  const typed = '<command-message>commit</command-message>\n<command-name>/commit</command-name>';
  say(machine, [typed, '$commit the fix', '# Commit\n\nCommit it with the trailer.', 'commit this'], {
    daysAgo: -0.01,
  });
  expect(machine.run('report', '--json').json()).toMatchObject([
    { loaded: 3, verdict: 'in use', reason: expect.stringContaining('run 3 times and asked for in words 1 time') },
  ]);
});

test('a bare list of themes is an answer, and is not paid for again', async () => {
  const machine = say(createMachine(), SKIPS).useModel((prompt) =>
    prompt.includes('<turns>') ? '[{"id":"a","label":"Never skip a test","turns":[1,2,3,4]}]' : '[]',
  );
  await machine.pass();
  expect(sortings(machine)).toHaveLength(1);
  expect(await sizes(machine)).toEqual([['Never skip a test', 4]]);
});

test.each([
  ['in one text', { turns: '1, 2, 3, 4' }],
  ['under another key', { lines: [1, 2, 3, 4] }],
])('turns that are listed %s are not taken to be in no theme', async (_, listed) => {
  const replies = [listed, { turns: [1, 2, 3, 4] }].map((each) => ({
    themes: [{ id: 'a', label: 'Never skip', ...each }],
  }));
  const model = new Function('prompt', 'earlier', `return ${JSON.stringify(replies)}[Math.min(earlier, 1)]`);
  const machine = say(createMachine(), SKIPS).useModel(model);
  await machine.pass();
  expect(await sizes(machine)).toEqual([['Never skip', 4]]);
});

test('no sorting is offered where a prompt is too small for it', async () => {
  const machine = say(createMachine().useModel([]), SKIPS);
  expect(machine.run('repeats').stdout).toContain('4 turns');
  machine.useModel([], { max_prompt_chars: 2000 });
  expect(machine.run('repeats').stdout).not.toContain('4 turns');
});
