import { appendFileSync, closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runPass } from '../../../src/run/pass/pass.js';
import { createRandom, createWriter } from '../../support/histories.js';
import { createMachine } from '../../support/machine.js';
import { claudeSession, jsonl } from '../../support/records.js';
import { writeFile } from '../../support/scratch.js';

const FILES = { claude: '.claude/projects/p/a.jsonl', codex: '.codex/sessions/rollout-a.jsonl' };
const KINDS = Object.keys(FILES);

/** Each piece costs a whole pass, so more are tried only on request. */
const SEEDS = process.env.SKILLMINE_TEST_HISTORIES ? [1, 2, 3] : [1];

function transcript(kind, seed, turns = 25) {
  const random = createRandom(seed);
  const writer = createWriter(kind, `session-${seed}`, random);
  const words = () =>
    random.pick(['use pnpm', 'thanks', '不对，用 pnpm', 'still broken', `request ${random.below(999)}`]);
  return Buffer.from(writer.header + Array.from({ length: turns }, () => writer.turn(words())).join(''));
}

async function findings(machine) {
  const plain = (rows) => rows.map(({ file, added, quiet_since, revised, ...row }) => row);
  const { sources } = await machine.status();
  return {
    moments: plain(machine.query('SELECT * FROM moments ORDER BY id')),
    tasks: plain(machine.query('SELECT * FROM tasks ORDER BY id')),
    sources,
  };
}

async function readAtOnce(files, options = {}, changeAgent = (agent) => agent) {
  const machine = createMachine({ max_calls_per_run: 0 });
  for (const [path, bytes] of files) writeFile(join(machine.home, path), bytes);
  const workspace = machine.workspace();
  await runPass({ ...workspace, agents: workspace.agents.map(changeAgent) }, options);
  return findings(machine);
}

test.each(KINDS.flatMap((kind) => SEEDS.map((seed) => [kind, seed])))(
  '%s transcript %i gives the same in any pieces',
  async (kind, seed) => {
    const bytes = transcript(kind, seed);
    const random = createRandom(seed);
    const machine = createMachine({ max_calls_per_run: 0 });
    const file = openSync(writeFile(join(machine.home, FILES[kind]), ''), 'a');
    for (let start = 0; start < bytes.length; ) {
      start += writeSync(file, bytes.subarray(start, start + 1 + random.below(1500)));
      await machine.pass();
    }
    closeSync(file);
    const whole = await readAtOnce([[FILES[kind], bytes]]);
    expect(new Set(whole.moments.map((moment) => moment.kind)).size).toBeGreaterThan(1);
    expect(await findings(machine)).toEqual(whole);
  },
);

test.each(KINDS)('skimming a damaged %s transcript finds what parsing every line finds', async (kind) => {
  const random = createRandom(5);
  const lines = transcript(kind, 5, 400)
    .toString()
    .split(/(?<=\n)/);
  const torn = lines.map((line, index) =>
    index > 0 && random.below(8) === 0 ? line.slice(0, random.below(line.length - 1)) : line,
  );
  const files = [[FILES[kind], torn.join('')]];
  const plain = await readAtOnce(files, {}, (agent) =>
    agent.source ? { ...agent, source: { ...agent.source, skim: undefined } } : agent,
  );
  expect(plain.sources.some((source) => source.skipped_lines > 50)).toBe(true);
  // Only the count of damaged lines may be lower: one that holds nothing but noise is not parsed.
  expect(await readAtOnce(files)).toMatchObject({ moments: plain.moments, tasks: plain.tasks });
});

test('worker threads find what the main thread finds', async () => {
  const files = KINDS.flatMap((kind) =>
    [10, 11, 12, 13].map((seed) => [FILES[kind].replace('a.jsonl', `${seed}.jsonl`), transcript(kind, seed)]),
  );
  expect(await readAtOnce(files, { parallelFromBytes: 0 })).toEqual(await readAtOnce(files));
});

test('a line over 64 MiB is passed over, and the prompts around it are read', async () => {
  const machine = createMachine({ max_calls_per_run: 0 });
  const { user } = claudeSession();
  const file = machine.writeClaude('a', [user('before the line')]);
  appendFileSync(file, Buffer.alloc(65 << 20, 'x'));
  await machine.pass();
  appendFileSync(file, `xxx\n${jsonl([user('after the line')])}`);
  await machine.pass();
  expect(machine.said()).toEqual(['before the line', 'after the line']);
  expect((await machine.status()).sources[0]).toMatchObject({ name: 'claude_code', skipped_lines: 1 });
});

test('a half-written line waits, even when it ends inside a character', async () => {
  const machine = createMachine({ max_calls_per_run: 0 });
  const bytes = Buffer.from(jsonl([claudeSession().user('用 pnpm')]));
  const cut = bytes.indexOf('用') + 1;
  const file = writeFile(join(machine.home, FILES.claude), bytes.subarray(0, cut));
  await machine.pass();
  expect(machine.said()).toEqual([]);
  appendFileSync(file, bytes.subarray(cut));
  await machine.pass();
  expect(machine.said()).toEqual(['用 pnpm']);
});
