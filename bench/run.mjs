// Speed and memory, on Linux: npm run bench -- [--history DIR] [--small DIR] [--floor SCRIPT] [CASE ...]
// A history has claude/ and codex/ in it. --small is one tenth of --history. Both are made up if not given.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import {
  CALLS_PER_SESSION,
  TURNS_PER_SESSION,
  turn,
  writeHistory,
  writeSession,
  writeStumbles,
  writeTalk,
} from './history.mjs';
import { CLI, folder, median, pass, seconds, startUps, user } from './measure.mjs';

const MB = 1e6;
const IDLE_SECONDS = 60;
const text = { type: 'string' };
const { values: given, positionals } = parseArgs({
  allowPositionals: true,
  options: { history: text, small: text, floor: text },
});
const report = (what, figure, target) => console.log(`${what.padEnd(48)}${figure}  [target: ${target}]`);
const mib = (run) => `${run.mib.toFixed(0)} MiB`;

const CASES = {
  read() {
    const history = given.history ? resolve(given.history) : writeHistory(folder(), 1500, 0.33 * MB);
    const small = given.small ? resolve(given.small) : given.history ? null : writeHistory(folder(), 150, 0.33 * MB);
    const floor = given.floor ?? fileURLToPath(new URL('floor.mjs', import.meta.url));
    const runs = Array.from({ length: 5 }, () => ({ floor: seconds([floor, history]), ...pass(user(history)) }));
    const [took, baseline] = ['seconds', 'floor'].map((key) => median(runs.map((run) => run[key])));
    report(
      'First read',
      `${(took / baseline).toFixed(2)}x the floor (${took.toFixed(2)} s, floor ${baseline.toFixed(2)} s)`,
      '2x',
    );
    report('  its peak memory', mib({ mib: Math.max(...runs.map((run) => run.mib)) }), '256 MiB');
    if (!small) return;
    const tenth = pass(user(small));
    report(
      'Ten times the history',
      `${(took / tenth.seconds).toFixed(1)}x the time; ${mib(tenth)} for the tenth`,
      '11x',
    );
  },

  themes() {
    const [small, large] = [5000, 50_000].map((turns) => {
      const [history, sessions] = [folder(), turns / TURNS_PER_SESSION];
      for (let number = 0; number < sessions; number += 1) writeTalk(history, number);
      const config = { mining_backend: 'rules', settle_minutes: 0, notify: false };
      const env = user(history, config);
      return { history, sessions, env, repeats: pass(user(history, config), 'repeats'), first: pass(env) };
    });
    for (const [name, what] of [
      ['repeats', 'First "repeats"'],
      ['first', 'First pass'],
    ]) {
      const [few, many] = [small[name].seconds, large[name].seconds];
      const figure = `${(many / few).toFixed(1)}x (${few.toFixed(1)} s, ${many.toFixed(1)} s), ${mib(large[name])}`;
      report(`${what}, 50,000 turns against 5,000`, figure, '12x, 300 MiB');
    }
    const { history, sessions, env } = large;
    for (const [at, title] of ['Merge from the parent branch', 'Address the PR comments'].entries()) {
      const edits = join(env.HOME, 'lesson.json');
      writeFileSync(edits, JSON.stringify({ name: `lesson-${at}`, title, body: `${title} when asked.` }));
      seconds([CLI, 'lessons', 'add', '--edits', edits, '--as', 'memory'], env);
      writeTalk(history, sessions + at);
      const next = pass(env);
      const figure = `${(next.seconds / large.repeats.seconds).toFixed(2)} of a first read (${next.seconds.toFixed(1)} s), ${mib(next)}`;
      report(`Pass after one session and lesson ${at + 1}`, figure, 'none');
    }
  },

  mistakes() {
    const [few, many] = [20_000, 200_000].map((calls) => {
      const history = folder();
      for (let number = 0; number < calls / CALLS_PER_SESSION; number += 1) writeStumbles(history, number);
      return pass(user(history), 'mistakes');
    });
    const times = `${(many.seconds / few.seconds).toFixed(1)}x (${few.seconds.toFixed(1)} s, ${many.seconds.toFixed(1)} s)`;
    report('First "mistakes", 200,000 calls against 20,000', `${times}, ${mib(many)}`, '12x, 300 MiB');
  },

  large() {
    const history = folder();
    const file = writeSession(history, 'a/large.jsonl', 300 * MB);
    const env = user(history);
    pass(env);
    const more = turn('more', 0, 0) + turn('more', 1, 0);
    appendFileSync(file, more);
    report(
      `Appending ${more.length} bytes to a 300 MB file`,
      `${pass({ ...env, COUNT_READS: file }).read} bytes of it read`,
      'about that',
    );
    writeSession(history, 'a/large.jsonl', 600 * MB);
    report('One 600 MB file', mib(pass(user(history))), '256 MiB');
    writeSession(history, 'a/large.jsonl', 600 * MB, 0);
    report('One 600 MB file of short prompts', mib(pass(user(history))), '256 MiB');
    writeSession(history, 'a/large.jsonl', 1);
    for (let written = 0; written < 400; written += 1) appendFileSync(file, Buffer.alloc(MB, 'x'));
    appendFileSync(file, `\n${turn('after', 0)}`);
    report('One 400 MB line', mib(pass(user(history))), '256 MiB');
    rmSync(file);
  },

  async idle() {
    const env = user(writeHistory(folder(), 10_000, 1, 0), { mining_backend: 'rules', settle_minutes: 0 });
    pass(env);
    report('Idle pass over 10,000 files', startUps([], env), '5x');
    const loop = spawn(process.execPath, [CLI, '--loop'], { env, stdio: 'ignore' });
    const nanoseconds = () => Number(readFileSync(`/proc/${loop.pid}/schedstat`, 'utf8').split(' ')[0]);
    await sleep(20_000);
    const before = nanoseconds();
    await sleep(IDLE_SECONDS * 1000);
    const percent = (nanoseconds() - before) / 1e7 / IDLE_SECONDS;
    const resident = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${loop.pid}/status`, 'utf8'))[1]) / 1024;
    loop.kill();
    report(
      'Idle daemon over 10,000 files',
      `${mib({ mib: resident })}, ${percent.toFixed(3)}% of a core`,
      '100 MiB, 0.1%',
    );
  },

  queue() {
    const env = user(folder(), {
      jsonl_dirs: [fileURLToPath(new URL('../sample', import.meta.url))],
      settle_minutes: 0,
    });
    pass(env);
    const journal = join(env.HOME, '.skillmine', 'state', 'candidates.jsonl');
    const model = JSON.parse(readFileSync(journal, 'utf8').split('\n')[0]);
    const copy = (_, n) =>
      `${JSON.stringify({ ...model, id: `c${n}`, key: `k${n}`, title: `Lesson ${n}`, status: n < 20 ? 'pending' : 'scratch' })}\n`;
    writeFileSync(journal, Array.from({ length: 100_000 }, copy).join(''));
    report('Indexing 100,000 candidates, once', `${seconds([CLI, 'review', 'list'], env).toFixed(1)} s`, 'none');
    report('--status with 100,000 candidates', startUps(['--status'], env), '3x');
    report('review list with 100,000 candidates', startUps(['review', 'list'], env), '3x');
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(CASES)) {
  if (!Object.hasOwn(CASES, name)) throw new Error(`The cases are: ${Object.keys(CASES).join(', ')}`);
  await CASES[name]();
}
