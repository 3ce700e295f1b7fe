import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { runChild } from '../../../../src/mine/backends/process/run-child.js';
import { scratchBin, scratchDir, writeFile, writeProgram } from '../../../support/scratch.js';
import { driverCommand } from '../calls.js';

const PATIENCE = { timeout: 20_000 };
const STAY = `process.on('SIGTERM', () => {}); setTimeout(() => {}, 60000);`;

/** A program that ignores SIGTERM, with one child in its process group and, optionally, one outside. */
function createFamily({ escapes = true, last = STAY } = {}) {
  const bin = scratchBin();
  const note = join(scratchDir(), 'family.json');
  const program = writeProgram(
    join(bin, 'claude'),
    `if (process.argv.includes('--help')) process.exit();
    const start = (detached) => require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(STAY)}], { detached, stdio: 'inherit' }).pid;
    const pids = [process.pid, process.ppid, start(false), start(${escapes})];
    require('fs').writeFileSync(${JSON.stringify(note)}, JSON.stringify({ pids, cwd: process.cwd() }));
    ${last}`,
  );
  const read = () => vi.waitFor(() => JSON.parse(readFileSync(note, 'utf8')), PATIENCE);
  return { bin, read, job: { program, args: [], env: {}, timeoutMs: 60_000 } };
}

async function expectDead(pids) {
  await vi.waitFor(async () => {
    const { stdout } = await execa('ps', ['-o', 'stat=', '-p', pids.join()], { reject: false });
    expect(stdout).toMatch(/^(\s*Z\S*)*\s*$/);
  }, PATIENCE);
}

test('the time limit kills the whole tree', async () => {
  const { job, read } = createFamily();
  expect((await runChild({ ...job, timeoutMs: 3000 })).end).toBe('timeout');
  await expectDead((await read()).pids);
});

test('an abort kills the whole tree', async () => {
  const { job, read } = createFamily();
  const stop = new AbortController();
  const running = runChild({ ...job, signal: stop.signal });
  const { pids } = await read();
  stop.abort();
  expect((await running).end).toBe('aborted');
  await expectDead(pids);
});

test('children that a finished program leaves behind neither hold up its result nor live on', async () => {
  const { job, read } = createFamily({ escapes: false, last: `console.log('done'); process.exit(0);` });
  expect(await runChild(job)).toMatchObject({ end: 'exit', exitCode: 0, stdout: 'done\n' });
  await expectDead((await read()).pids);
});

test('after kill -9 of skillmine no process and no folder is left', async () => {
  const { bin, read } = createFamily();
  const [node, ...args] = driverCommand('claude_cli');
  const daemon = execa(node, args, { env: { PATH: bin, TMPDIR: scratchDir() }, extendEnv: false, reject: false });
  const { pids, cwd } = await read();
  daemon.kill('SIGKILL');
  await expectDead(pids);
  expect(existsSync(cwd)).toBe(false);
});

test('the program does not outlive a watchdog that was killed', async () => {
  const { job, read } = createFamily({ escapes: false });
  const running = runChild(job);
  const { pids } = await read();
  process.kill(pids[1], 'SIGKILL');
  expect(await running).toMatchObject({ exitCode: null });
  await expectDead(pids);
});

test('long error output keeps its last whole lines', async () => {
  const args = ['-e', `console.error('x'.repeat(500000) + '\\nthe cause')`];
  expect((await runChild({ program: process.execPath, args, env: {}, timeoutMs: 60_000 })).stderr).toBe(
    '\nthe cause\n',
  );
});

test('a program that cannot start is named', async () => {
  const program = writeFile(join(scratchDir(), 'broken'), '#!/no/such/interpreter\n', 0o755);
  await expect(runChild({ program, args: [], env: {}, timeoutMs: 60_000 })).rejects.toThrow(
    `Could not start ${program}`,
  );
});
