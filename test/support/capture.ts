import { spawn } from 'node:child_process';
import { onTestFinished } from 'vitest';
import which from 'which';
import { captureDraft } from '../../src/lessons/capture/capture.js';
import { viewSession } from '../../src/lessons/capture/view.js';
import { CLI } from './machine.js';
import { claudeSession } from './records.js';
import { createReviewer } from './review.js';

/** A machine on which an agent is at work in a project, and has just mended the tests. */
export function createAgentAtWork(config = {}) {
  const machine = createReviewer(config);
  const session = claudeSession({ cwd: machine.project });
  const records = [
    session.user('The checkout tests are red, please look'),
    session.fail('make test', 'ERROR: column "coupon_id" does not exist'),
    session.run('make db-reset ENV=test', 'Database rebuilt'),
    session.run('make test', '42 passed in 3.1s'),
    session.agent('The test database was behind the schema.'),
    session.user('Good. Make a skill out of what we just did'),
  ];
  const at = {
    ...machine,
    session,
    /** The session goes on. */
    add(...more) {
      records.push(...more);
      return machine.writeClaude(session.id, records);
    },
    capture: (draft, choice = {}) => captureDraft(machine.workspace(), draft, { cwd: machine.project, ...choice }),
    view: (options = {}) => viewSession(machine.workspace(), { cwd: machine.project, ...options }),
  };
  at.add();
  return at;
}

export const resetDraft = (changes = {}) => ({
  name: 'reset-test-database',
  title: 'Reset the test database after a schema change',
  description: 'Rebuilds the test database. Use when tests fail with a missing column.',
  body: 'Run `make db-reset ENV=test`, and then the tests.',
  evidence: ['make db-reset ENV=test'],
  ...changes,
});

export const gotchaDraft = (changes = {}) =>
  resetDraft({
    evidence: ['column "coupon_id" does not exist', '42 passed in 3.1s'],
    memory: {
      kind: 'gotcha',
      symptom: 'A column does not exist',
      root_cause: 'The test database is not migrated',
      fix: 'Reset it',
      verification: '`make test` passes',
    },
    ...changes,
  });

// util-linux's `script` lends the command a terminal. Other systems' take other flags.
export const script = process.platform === 'linux' && which.sync('script', { nothrow: true });

/** Runs the command on a terminal, and types the next answer whenever it asks a question. */
export function runOnTerminal(machine, line, answers = [], env = {}) {
  const child = spawn(script, ['-qec', `node '${CLI}' ${line}`, '/dev/null'], {
    env: { ...machine.env, ...env },
    cwd: machine.home,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const waiting = [...answers];
  let [screen, position] = ['', 0];
  child.stdout.on('data', (chunk) => {
    screen += chunk;
    if (waiting.length === 0 || !/\[y\/N\] |for none: /.test(screen.slice(position))) return;
    position = screen.length;
    child.stdin.write(`${waiting.shift()}\r`);
  });
  return new Promise((done) => child.on('close', (status) => done({ status, screen })));
}
