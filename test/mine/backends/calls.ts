import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { shippedPath } from '../../../src/config/paths.js';
import { createBackend } from '../../../src/mine/backends/create.js';
import { scratchBin, scratchDir, writeProgram } from '../../support/scratch.js';

export const ANSWER = '{"candidates":[]}';
export const CONFIG = { mining_command: null, llm: null, model: null, model_fallbacks: null, mine_timeout_sec: 60 };
export const REQUEST = {
  instructions: 'Find lessons.',
  input: 'The user said: café, not tea.',
  schema: {
    type: 'object',
    required: ['candidates'],
    additionalProperties: false,
    properties: { candidates: { type: 'array', maxItems: 5, items: { type: 'string' } } },
  },
  model: null,
  maxOutputTokens: 4000,
};

const PROGRAMS = { claude_cli: 'claude', codex_cli: 'codex', command: 'model' };

/** A backend whose program is `source`, which sees `args` and `print`. `runs()` tells how it was started. */
export function fakeBackend(name, source, { config = {}, env = {} } = {}) {
  const bin = scratchBin();
  const log = join(scratchDir(), 'runs.jsonl');
  writeProgram(
    join(bin, PROGRAMS[name]),
    `const fs = require('fs');
    const args = process.argv.slice(2);
    const print = (...records) => records.forEach((record) => console.log(JSON.stringify(record)));
    const files = ${name !== 'command'} && Object.fromEntries(fs.readdirSync('.').map((f) => [f, fs.readFileSync(f, 'utf8')]));
    const run = { args, files, env: process.env, cwd: process.cwd(), mode: fs.statSync('.').mode & 0o777, input: fs.readFileSync(0, 'utf8') };
    fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(run) + '\\n');
    ${source}`,
  );
  const backend = createBackend(name, {
    config: { ...CONFIG, mining_command: ['model'], ...config },
    env: { PATH: bin, HOME: scratchDir(), ...env },
  });
  const runs = () =>
    readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { backend, runs };
}

/** Bundles driver.ts, and returns the command line for one call. */
export function driverCommand(name, config = {}, request = {}) {
  const folder = scratchDir();
  symlinkSync(shippedPath('node_modules'), join(folder, 'node_modules'));
  const outfile = join(folder, 'driver.mjs');
  const entryPoints = [join(import.meta.dirname, 'driver.ts')];
  buildSync({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  const job = { name, config: { ...CONFIG, ...config }, request: { ...REQUEST, ...request } };
  return [process.execPath, outfile, JSON.stringify(job)];
}
