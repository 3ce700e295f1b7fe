import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createRandom } from '../support/histories.js';
import { CLI, createMachine } from '../support/machine.js';
import { claudeSession, draft, jsonl } from '../support/records.js';
import { writeFile } from '../support/scratch.js';

const TURNS = 24;

/** One lesson for each turn, with no word in common. */
function lessonPerTurn(prompt) {
  return [...prompt.matchAll(/^USER: (topic\d+)/gm)].map(([, word]) => ({
    name: word,
    title: word,
    description: word,
    body: word,
    category: 'domain',
    llm_confidence: 0.9,
    llm_utility: 0.9,
    evidence: [`${word} matters`],
  }));
}

function busyMachine(turns = TURNS) {
  const machine = createMachine().useModel(lessonPerTurn, {
    max_prompt_chars: 3600,
    max_calls_per_run: 99,
    max_calls_per_day: 999,
    max_pending: 99,
    concurrency: 1,
  });
  const { user, agent } = claudeSession();
  machine.writeClaude(
    'a',
    Array.from({ length: turns }, (_, n) => [user(`topic${n} matters ${'a lot '.repeat(90)}`), agent('Noted.')]),
  );
  return machine;
}

async function minedMachine() {
  const machine = createMachine().useModel([draft()]);
  machine.correct('use pnpm');
  await machine.pass();
  return { machine, file: (name) => join(machine.paths.state, name) };
}

function expectEachLessonOnce(machine, turns = TURNS) {
  const names = Array.from({ length: turns }, (_, n) => `topic${n}`).sort();
  expect(
    machine
      .candidates()
      .map(({ name }) => name)
      .sort(),
  ).toEqual(names);
  expect(
    machine
      .journal('pending')
      .map(({ name, evidence }) => (evidence.length === 1 ? name : 'doubled'))
      .sort(),
  ).toEqual(names);
}

test('kill -9 at random times loses and doubles nothing, and only a call in flight is paid again', async () => {
  const random = createRandom(1);
  const turns = 4 * TURNS;
  const machine = busyMachine(turns);
  const kills = 8;
  const lines = () => machine.prompts().length;
  for (let kill = 0; kill < kills; kill += 1) {
    const before = lines();
    const { child, exit } = machine.start();
    // A call shows that the pass is under way. The kill then comes during it, as its reply is stored, or in the next.
    await expect.poll(lines, { timeout: 60_000, interval: 2 }).toBeGreaterThan(before);
    await sleep(random.below(30));
    child.kill('SIGKILL');
    await exit;
    expect(child.signalCode).toBe('SIGKILL');
    expect((await machine.status()).backlog).toBeGreaterThan(0);
  }
  expect(machine.run().status).toBe(0);
  expectEachLessonOnce(machine, turns);
  const paid = machine
    .journal('usage')
    .filter(({ status }) => status === 'ok')
    .flatMap(({ moments }) => moments);
  expect([paid.length, new Set(paid).size]).toEqual([turns, turns]);
  const calls = machine.journal('usage').filter(({ status }) => status === 'ok').length;
  expect(lines() - calls).toBeLessThanOrEqual(kills);
  expect((await machine.status()).spend.total.calls).toBeGreaterThanOrEqual(machine.prompts().length);
});

test('kill -9 in the middle of each kind of journal write leaves nothing broken', async () => {
  const machine = busyMachine();
  const preload = writeFile(
    join(machine.home, 'crash.cjs'),
    `const fs = require('fs'), write = fs.writeFileSync;
     let left = Number(process.env.CRASH_AT);
     fs.writeFileSync = (file, text, options) => {
       if (typeof file !== 'number' || --left > 0) return write(file, text, options);
       write(file, text.slice(0, process.env.CRASH_AT % 2 ? text.length >> 1 : text.length));
       process.kill(process.pid, 'SIGKILL');
     };`,
  );
  for (let at = 1; at <= 9; at += 1) {
    expect(
      spawnSync(process.execPath, ['-r', preload, CLI], { env: { ...machine.env, CRASH_AT: String(at) } }).signal,
    ).toBe('SIGKILL');
  }
  expect(machine.run().status).toBe(0);
  expectEachLessonOnce(machine);
  expect((await machine.status()).problems).toEqual([]);
});

test('a full disk gives a clear message, and loses nothing', async () => {
  const machine = busyMachine();
  await machine.configure({ max_calls_per_run: 2 }).pass();
  const before = machine.candidates();
  machine.configure({ max_calls_per_run: 99 });
  for (const blocks of [1, 70, 200]) {
    // A limit on file size stands in for the disk.
    const full = spawnSync('sh', ['-c', `ulimit -f ${blocks}; exec node "$0"`, CLI], {
      env: machine.env,
      encoding: 'utf8',
    });
    expect(full).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^skillmine: Cannot write to .*disk is full/m),
    });
    expect(machine.candidates().map(({ id }) => id)).toEqual(expect.arrayContaining(before.map(({ id }) => id)));
  }
  expect(machine.run().status).toBe(0);
  expectEachLessonOnce(machine);
});

test.each([
  ['deleted', (path) => rmSync(path), 0],
  ['not a database', (path) => writeFileSync(path, 'junk '.repeat(2000)), 1],
  [
    'damaged inside',
    (path) => {
      const file = openSync(path, 'r+');
      writeSync(file, Buffer.alloc(statSync(path).size - 8192, 0xab), 0, undefined, 8192);
      closeSync(file);
    },
    1,
  ],
])('an index that is %s is rebuilt, with no call paid again', async (_, damage, setAside) => {
  const { machine, file } = await minedMachine();
  const [{ id }] = machine.candidates();
  machine.run('review', 'reject', id);
  damage(file('index.db'));
  const pass = machine.run();
  expect([pass.status, pass.stderr.includes('was corrupt')]).toEqual([0, setAside === 1]);
  expect(await machine.status()).toMatchObject({ scratch: 1, decided: 1, backlog: 0, spend: { total: { calls: 1 } } });
  expect(readdirSync(machine.paths.state).filter((name) => /corrupt-\d+$/.test(name))).toHaveLength(setAside);
});

test('a damaged line in a journal is reported and kept, and costs no other', async () => {
  const { machine, file } = await minedMachine();
  appendFileSync(file('candidates.jsonl'), `oops\n${jsonl([{ ...machine.candidates()[0], id: 'second' }])}`);
  expect(await machine.status()).toMatchObject({ scratch: 2, problems: [expect.stringContaining('candidates.jsonl')] });
  expect(readFileSync(file('candidates.jsonl'), 'utf8')).toContain('oops');
});

test.each([
  [
    'a journal',
    (machine, file) =>
      appendFileSync(file('candidates.jsonl'), `${jsonl([{ ...machine.candidates()[0], v: 2 }])}{"torn`),
  ],
  ['the index', (_, file) => writeFileSync(file('index.db'), readFileSync(file('index.db')).fill(9, 62, 63))],
])('%s of a newer format is refused, and nothing is touched', async (_, upgrade) => {
  const { machine, file } = await minedMachine();
  upgrade(machine, file);
  machine.correct('one more thing');
  const before = machine.stored();
  for (const args of [[], ['review', 'list'], ['--status']]) {
    expect(machine.run(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining('newer skillmine') });
  }
  expect(machine.stored() === before).toBe(true);
});
