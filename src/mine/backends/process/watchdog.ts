/** What the watchdog tells its parent, once. */
export type WatchdogReport = { exitCode: number | null } | { error: string };

/**
 * A program for `node -e` that stands between skillmine and a model process. When its channel to skillmine closes,
 * which the system does even after `kill -9`, it kills the model's process tree and itself.
 * Its arguments: the path of cross-spawn, a folder to remove or '', the program, and the program's arguments.
 */
export const WATCHDOG_SOURCE = `(${watch})(require)`;

// Runs from its source text in another process, so it can use nothing else in this file.
function watch(load: NodeJS.Require): void {
  const { spawnSync } = load('node:child_process') as typeof import('node:child_process');
  const { rmSync } = load('node:fs') as typeof import('node:fs');
  const [spawnPath = '', folder, program = '', ...args] = process.argv.slice(1);
  // cross-spawn, because npm installs the CLIs on Windows as .cmd files, which Node cannot start by itself.
  const spawn = load(spawnPath) as typeof import('node:child_process').spawn;
  const child = spawn(program, args, { stdio: 'inherit', windowsHide: true });
  const report = (message: WatchdogReport): unknown => process.connected && process.send?.(message);
  child.on('error', (error) => report({ error: error.message }));
  child.on('exit', (exitCode) => report({ exitCode }));

  const attempt = (step: () => unknown): unknown => {
    try {
      return step();
    } catch (error) {
      return error; // Already gone, or not ours to end: the other steps must still run.
    }
  };
  const killDescendants = (): void => {
    const table = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8', timeout: 2000 });
    const rows = [...(table.stdout ?? '').matchAll(/(\d+) +(\d+)/g)].map((row) => [Number(row[1]), Number(row[2])]);
    const family = new Set([process.pid]);
    for (const member of family) {
      for (const [pid, parent] of rows) if (pid && parent === member && pid !== table.pid) family.add(pid);
    }
    for (const pid of [...family].slice(1)) attempt(() => process.kill(pid, 'SIGKILL'));
  };
  const end = (): void => {
    const isWindows = process.platform === 'win32';
    if (!isWindows)
      killDescendants(); // Finds those that left the process group.
    else if (child.exitCode === null) {
      const taskkill = `${process.env.SystemRoot}\\System32\\taskkill.exe`;
      spawnSync(taskkill, ['/T', '/F', '/PID', String(child.pid)], { windowsHide: true });
    }
    attempt(() => process.chdir('/')); // Windows cannot remove a folder that is in use.
    if (folder) attempt(() => rmSync(folder, { recursive: true, force: true }));
    process.kill(isWindows ? process.pid : -process.pid, 'SIGKILL');
  };
  for (const event of ['disconnect', 'uncaughtException', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, end);
  if (!process.connected) end();
}
