import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import { agents } from '../../adapters/index.js';
import { openConfig } from '../../src/config/load.js';
import { pathsFor } from '../../src/config/paths.js';
import { runPass } from '../../src/run/pass/pass.js';
import { readStatus } from '../../src/run/pass/status.js';
import { claudeSession, jsonl } from './records.js';
import { scratchBin, scratchDir, writeFile, writeProgram } from './scratch.js';

export const CLI = resolve('dist/cli.js');

/** A user's machine: a scratch home with transcripts and a config, and a PATH with no agent on it. */
export function createMachine(config = {}) {
  const home = join(scratchDir(), 'a home');
  const bin = scratchBin();
  const prompts = scratchDir();
  const host = { home, env: { HOME: home, PATH: bin, TMPDIR: scratchDir() }, now: () => Date.now() };
  const paths = pathsFor(host);
  let settings = { settle_minutes: 0, notify: false };
  mkdirSync(home);

  const machine = {
    home,
    bin,
    host,
    paths,
    env: host.env,
    configure(changes) {
      settings = { ...settings, ...changes };
      writeFile(paths.config, JSON.stringify(settings), 0o600);
      return machine;
    },
    workspace: () => ({ host, paths, agents, ...openConfig(host, paths) }),
    pass: (options = {}) => runPass(machine.workspace(), options),
    status: () => readStatus(machine.workspace()),

    /** Runs the built command to its end. */
    run(...args) {
      const options = typeof args.at(-1) === 'object' ? args.pop() : {};
      const result = spawnSync(process.execPath, [CLI, ...args], {
        env: host.env,
        cwd: home,
        encoding: 'utf8',
        ...options,
      });
      return {
        status: result.status,
        stdout: result.stdout,
        stderr: result.stderr,
        json: () => JSON.parse(result.stdout),
      };
    },
    start(...args) {
      const child = spawn(process.execPath, [CLI, ...args], { env: host.env, cwd: home });
      const started = { child, output: '', exit: new Promise((done) => child.on('close', done)) };
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (started.output += chunk));
      return started;
    },

    writeClaude: (name, records) =>
      writeFile(join(home, '.claude/projects/-work-shop', `${name}.jsonl`), jsonl(records)),
    writeCodex: (name, records) =>
      writeFile(join(home, '.codex/sessions/2026/01/05', `rollout-${name}.jsonl`), jsonl(records)),
    /** A Claude Code session in which the user corrects the agent with these words. */
    correct(words, options = {}) {
      const session = claudeSession(options);
      const { user, agent, run } = session;
      return machine.writeClaude(session.id, [
        user('Add a date library'),
        run('npm install dayjs'),
        user(words),
        agent('Done.'),
      ]);
    },

    /**
     * Makes a real process the model. `reply` is a value to print, or a self-contained function of
     * (prompt, number of earlier calls) that returns one, or throws to exit with status 1.
     */
    useModel(reply, changes = {}) {
      const answer = typeof reply === 'function' ? `(${reply})(prompt, earlier)` : JSON.stringify(reply);
      const program = writeProgram(
        join(scratchDir(), 'model'),
        `const fs = require('node:fs');
         const prompt = fs.readFileSync(0, 'utf8');
         const earlier = fs.readdirSync(${JSON.stringify(prompts)}).length;
         fs.writeFileSync(${JSON.stringify(`${prompts}/`)} + Date.now() + '-' + process.pid, prompt);
         Promise.resolve(${answer}).then((out) => process.stdout.write(typeof out === 'string' ? out : JSON.stringify(out)));`,
      );
      const backend = {
        mining_backend: 'command',
        mining_command: [program],
        ack_command_backend: true,
        model_judge: false,
      };
      return machine.configure({ ...backend, ...changes });
    },
    prompts: () =>
      readdirSync(prompts)
        .sort()
        .map((name) => readFileSync(join(prompts, name), 'utf8')),

    journal(name) {
      const path = join(paths.state, `${name}.jsonl`);
      return existsSync(path)
        ? readFileSync(path, 'utf8')
            .split('\n')
            .filter(Boolean)
            .map((line) => JSON.parse(line))
        : [];
    },
    /** The latest version of each candidate. */
    candidates: () => [...new Map(machine.journal('candidates').map((each) => [each.id, each])).values()],
    query(sql) {
      const db = new Database(join(paths.state, 'index.db'));
      try {
        return db.prepare(sql).all();
      } finally {
        db.close();
      }
    },
    moments: () =>
      machine
        .query('SELECT * FROM moments ORDER BY file, offset, kind')
        .map((row) => ({ ...row, lines: JSON.parse(row.lines) })),
    /** The person's words in every moment. */
    said: () =>
      machine.moments().flatMap(({ lines }) => lines.filter(([role]) => role === 'user').map(([, text]) => text)),
    /** Every byte that skillmine has stored, but for the config. */
    stored: () =>
      readdirSync(paths.home, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && entry.name !== 'config.json')
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
        .join('\n'),
  };
  return machine.configure(config);
}
