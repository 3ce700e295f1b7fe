// Runs the built command in a scratch home with a cleared environment, and measures it.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'skillmine-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

const PROBE = join(root, 'probe.cjs');
writeFileSync(
  PROBE,
  `const fs = require('fs'), { readSync } = fs;
   let read = 0;
   if (process.env.COUNT_READS) fs.readSync = (file, ...rest) => {
     const bytes = readSync(file, ...rest);
     if (fs.readlinkSync('/proc/self/fd/' + file) === process.env.COUNT_READS) read += bytes;
     return bytes;
   };
   if (require('worker_threads').isMainThread) process.on('exit', () => {
     fs.writeFileSync(__filename + '.json', JSON.stringify({ mib: process.resourceUsage().maxRSS / 1024, read }));
   });`,
);

export const folder = () => mkdtempSync(join(root, 'case-'));
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The environment of a new user whose transcripts are in `history`. */
export function user(history, config = { max_calls_per_run: 0 }) {
  const home = folder();
  mkdirSync(join(home, '.skillmine', 'state'), { recursive: true });
  writeFileSync(join(home, '.skillmine', 'config.json'), JSON.stringify(config));
  return { HOME: home, CLAUDE_CONFIG_DIR: join(history, 'claude'), CODEX_HOME: join(history, 'codex') };
}

export function seconds(args, env = {}) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return (performance.now() - start) / 1000;
}

/** One pass: its time, its peak memory, and the bytes that it read of the file that `env.COUNT_READS` names. */
export function pass(env, ...args) {
  return { seconds: seconds(['-r', PROBE, CLI, ...args], env), ...JSON.parse(readFileSync(`${PROBE}.json`, 'utf8')) };
}

/** The command's median time as a multiple of `node -e 0`, the two run in turn. */
export function startUps(args, env) {
  const runs = Array.from({ length: 21 }, () => [seconds(['-e', '0']), seconds([CLI, ...args], env)]);
  const [bare, command] = [0, 1].map((column) => median(runs.map((run) => run[column])));
  return `${(command / bare).toFixed(1)}x node -e 0 (${(command * 1000).toFixed(0)} ms)`;
}
