// Random histories of what agents and people do to transcript files, checked against a simple model:
// every turn that was whole on disk during some pass is in the backlog exactly once.

import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSources } from '../../../src/run/pass/read/read.js';
import { withStore } from '../../../src/store/open.js';
import { createRandom, createWriter } from '../../support/histories.js';
import { createMachine } from '../../support/machine.js';

const HISTORIES = Number(process.env.SKILLMINE_TEST_HISTORIES ?? 50);
const PER_TEST = 50;
const FOLDERS = { claude: '.claude/projects/p', codex: '.codex/sessions', canonical: 'exports' };

async function play(seed) {
  const random = createRandom(seed);
  const machine = createMachine({ jsonl_dirs: ['~/exports'], sources: ['claude_code', 'codex'] });
  const kind = random.pick(Object.keys(FOLDERS));
  const folder = join(machine.home, FOLDERS[kind]);
  mkdirSync(folder, { recursive: true });
  const files = [];
  const expected = new Set();
  let serial = 0;
  const newPath = () => join(folder, `f${++serial}.jsonl`);
  const turn = (file) => Buffer.from(file.writer.turn(`turn n°${++serial};`));
  const finish = (file) => {
    appendFileSync(file.path, file.unwritten);
    file.unwritten = '';
  };

  // Each pass opens the store anew, as after a restart. Some are stopped after their first checkpoint.
  const pass = (options = {}) =>
    withStore(machine.workspace(), (store) => readSources(store, machine.workspace(), options));
  const wholePass = async (options) => {
    await pass(options);
    for (const line of files.flatMap(({ path }) => readFileSync(path, 'utf8').split('\n'))) {
      const words = /turn n°\d+;/.exec(line)?.[0];
      if (words && isWhole(line)) expected.add(words);
    }
    expect(machine.said().sort(), `seed ${seed}, ${kind}`).toEqual([...expected].sort());
  };
  // With no id in it, a file is known only by the content that was read. So it is read before it changes its name.
  const beforeNewName = async (file) => {
    if (kind !== 'canonical') return;
    finish(file);
    appendFileSync(file.path, Buffer.concat([turn(file), turn(file)]));
    await wholePass();
  };

  const actions = {
    create() {
      const file = { path: newPath(), writer: createWriter(kind, `session-${seed}-${serial}`, random), unwritten: '' };
      writeFileSync(file.path, file.writer.header + turn(file));
      files.push(file);
    },
    append(file) {
      finish(file);
      appendFileSync(file.path, turn(file));
    },
    writePart(file) {
      finish(file);
      const bytes = turn(file);
      const cut = random.below(bytes.length);
      appendFileSync(file.path, bytes.subarray(0, cut));
      file.unwritten = bytes.subarray(cut);
    },
    truncate(file) {
      const bytes = readFileSync(file.path);
      const lineEnd = bytes.lastIndexOf('\n', random.below(bytes.length)) + 1;
      truncateSync(file.path, Math.max(Buffer.byteLength(file.writer.header), lineEnd));
      file.unwritten = '';
    },
    rewrite(file) {
      finish(file);
      const kept = readFileSync(file.path, 'utf8').slice(file.writer.header.length);
      const staged = random.below(2) ? `${file.path}.tmp` : file.path;
      writeFileSync(staged, file.writer.header + turn(file) + kept);
      renameSync(staged, file.path);
    },
    async rename(file) {
      await beforeNewName(file);
      const path = newPath();
      renameSync(file.path, path);
      file.path = path;
      if (kind === 'canonical') await wholePass();
    },
    async copy(file) {
      await beforeNewName(file);
      files.push({ ...file, path: newPath() });
      copyFileSync(file.path, files.at(-1).path);
      if (kind === 'canonical') await wholePass();
    },
    delete(file) {
      rmSync(file.path);
      files.splice(files.indexOf(file), 1);
    },
    pass: () => wholePass(),
    passAgain: () => wholePass(),
    fullPass: () => wholePass({ full: true }),
    async stoppedPass() {
      const stop = new AbortController();
      await pass({ signal: stop.signal, onProgress: () => stop.abort() });
      await wholePass();
    },
  };
  for (let step = 0; step < 20; step += 1) {
    await (files.length > 0 ? random.pick(Object.values(actions))(random.pick(files)) : actions.create());
  }
  files.forEach(finish);
  await wholePass();
  expect(
    (await machine.status()).sources.map((source) => source.skipped_lines),
    `seed ${seed}`,
  ).toEqual([0, 0, 0]);
  rmSync(machine.home, { recursive: true });
}

function isWhole(line) {
  try {
    return Boolean(JSON.parse(line));
  } catch {
    return false;
  }
}

const firstSeeds = Array.from({ length: Math.ceil(HISTORIES / PER_TEST) }, (_, index) => index * PER_TEST);
test.each(firstSeeds)('every moment arrives exactly once in the histories from seed %i', async (first) => {
  for (let seed = first; seed < Math.min(HISTORIES, first + PER_TEST); seed += 1) await play(seed);
});
