// Opt-in: real agents make a mistake three times, and then get its lesson. See test/support/real-cli.ts.
import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { createSandbox } from '../support/real-cli.js';
import { writeFile } from '../support/scratch.js';
import { CLIENTS, pairs } from './real-clients.js';

const SHELLS = {
  claude: { shell: (command) => ({ name: 'Bash', input: { command } }), flags: ['--allowedTools', 'Bash'] },
  codex: {
    shell: (cmd) => ({ name: 'exec', input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` }),
    flags: ['--sandbox', 'danger-full-access'],
  },
};
const known = pairs.filter(([program]) => program in SHELLS);

describe.skipIf(known.length === 0).each(known.length > 0 ? known : [['no client', '']])('%s in %s', (program, dir) => {
  test('the lesson comes with the error, and its check stops the call', { timeout: 400_000 }, async () => {
    const sandbox = createSandbox(dir);
    const project = join(realpathSync(sandbox.root), 'shop');
    const script = '#!/bin/sh\necho "$1" >>runs\n[ "$1" = --fast ] || { echo "unknown flag: $1" >&2; exit 2; }\n';
    writeFile(join(project, 'ship.sh'), script, 0o755);
    const run = (argv, replies = []) => sandbox.run(['env', '-C', project, ...argv], { replies });
    const { start } = await CLIENTS[program]({ ...sandbox, run });
    const { shell, flags } = SHELLS[program];
    const session = async (...commands) => {
      const seen = sandbox.requests().length;
      await run(
        [...start, 'Ship it', ...flags],
        commands.map((command) => ({ whenAnywhere: 'Ship it', tools: [shell(command)] })),
      );
      return JSON.stringify(sandbox.requests().slice(seen));
    };
    for (let times = 0; times < 3; times += 1) await session('./ship.sh --quick', './ship.sh --fast');

    const machine = createMachine({ max_calls_per_run: 0 });
    const env = { ...machine.env, HOME: sandbox.home, SKILLMINE_HOME: machine.paths.home };
    const skillmine = (...args) => machine.run(...args, { env });
    skillmine('connect', program);
    const [row] = skillmine('mistakes', '--json').json();
    expect(row).toMatchObject({ command: './ship.sh --quick', fix: './ship.sh --fast', sessions: 3 });
    skillmine('review', 'install', skillmine('mistakes', 'keep', row.id, '--json').json().lesson, '--as', 'memory');

    writeFile(join(project, 'runs'), '');
    expect(await session('./ship.sh --quick')).toMatch(/is not to be run.*ship\.sh --fast/);
    expect(readFileSync(join(project, 'runs'), 'utf8')).toBe('');
    // The check cannot see through a variable, so this one runs and fails.
    expect(await session('run=./ship.sh; $run --quick')).toMatch(/has come up before.*ship\.sh --fast/);
    expect(skillmine('mistakes', '--json').json()).toMatchObject([{ id: row.id, sessions: 4 }]);
  });
});
