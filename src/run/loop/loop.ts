import { setTimeout as sleep } from 'node:timers/promises';
import cron from 'node-cron';
import { findSources } from '../../agents/sources.js';
import { messageOf } from '../../core/errors.js';
import { stampOfPath } from '../../core/system/files.js';
import { MINUTE_MS } from '../../core/time.js';
import type { Workspace } from '../../core/workspace.js';
import { withMiningConfig } from '../../mine/backends/routes.js';
import { nudgePath } from '../../store/hook-state.js';
import { acquireLock } from '../../store/lock.js';
import { setMeta } from '../../store/meta.js';
import { withStore } from '../../store/open.js';
import { plural } from '../../text/cut.js';
import { notify, notifyOfFault } from '../notify.js';
import type { PassSummary } from '../pass/pass.js';
import { listenForStop } from '../stop.js';
import type { Log } from './log.js';
import { type PassKind, runPassProcess, stampOfPackage } from './pass-process.js';
import { Watcher } from './watcher.js';

/** Timers stand still while the machine sleeps, so the loop looks at the clock this often. */
const TICK_MS = 2000;
/** After a read, the next waits this many times as long as it took, which bounds the cost of a busy agent. */
const REST_FACTOR = 15;
const MAX_REST_MS = MINUTE_MS;

interface LoopOptions {
  /** Throws if the config is faulty. */
  openWorkspace(): Workspace;
  seconds?: number | undefined;
  platform: NodeJS.Platform;
  signal: AbortSignal;
  log: Log;
}

/** Runs passes until the signal aborts or the package changes. "busy" means that another loop is running. */
export async function runLoop(options: LoopOptions): Promise<'stopped' | 'upgraded' | 'busy'> {
  const workspace = withMiningConfig(options.openWorkspace());
  const release = acquireLock(workspace.paths, 'daemon');
  if (!release) return 'busy';
  const asked = new AbortController();
  const stopListening = listenForStop(workspace.paths, () => asked.abort());
  try {
    return await new Loop(workspace, { ...options, signal: AbortSignal.any([options.signal, asked.signal]) }).run();
  } finally {
    stopListening();
    release();
  }
}

class Loop {
  private readonly watcher: Watcher;
  private readonly stamps = new Map<string, string>();
  private readonly package = stampOfPackage();
  private mineAt = 0;
  private lastMined = 0;
  private readAfter = 0;
  private hinted = false;
  private configFault: string | null = null;
  private passFault: string | null = null;
  private readonly first: Workspace;

  constructor(
    private workspace: Workspace,
    private readonly options: LoopOptions,
  ) {
    this.first = workspace;
    this.watcher = new Watcher(() => {
      this.hinted = true;
    }, options.log);
  }

  async run(): Promise<'stopped' | 'upgraded'> {
    const { signal, log } = this.options;
    const { paths, host } = this.workspace;
    for (const path of [paths.config, nudgePath(paths)]) this.hasChanged(path);
    log(`Started. A pass runs now, and then ${this.describeSchedule()}.`);
    try {
      await this.publish();
      while (!signal.aborted && !this.isUpgraded()) {
        await this.step();
        const wait = this.configFault ? TICK_MS : Math.min(TICK_MS, this.mineAt - host.now());
        await sleep(Math.max(1, wait), undefined, { signal }).catch(() => undefined);
      }
    } finally {
      await this.watcher.close();
    }
    await this.publish();
    log(signal.aborted ? 'Stopped.' : 'skillmine was upgraded, so the loop starts again.');
    return signal.aborted ? 'stopped' : 'upgraded';
  }

  private isUpgraded(): boolean {
    return stampOfPackage() !== this.package;
  }

  private async step(): Promise<void> {
    const { paths, host } = this.workspace;
    if (this.hasChanged(paths.config)) await this.reloadConfig();
    if (this.configFault) return;
    await this.watcher.follow(findSources(this.workspace), host.now());
    if (this.hasChanged(nudgePath(paths))) this.hinted = true;

    // A clock that was set back would otherwise put the next pass off by as much.
    if (host.now() >= this.mineAt || host.now() < this.lastMined) {
      await this.pass('mine');
      this.lastMined = host.now();
      this.mineAt = this.nextPass();
      await this.publish();
    } else if (this.hinted && host.now() >= this.readAfter) await this.pass('read');
  }

  private async pass(kind: PassKind): Promise<void> {
    const { signal, log, platform } = this.options;
    const { host, config } = this.workspace;
    const started = host.now();
    this.hinted = false;
    const end = await runPassProcess(kind, { env: host.env, signal, onNotice: log });
    this.readAfter = host.now() + (kind === 'read' ? Math.min(MAX_REST_MS, (host.now() - started) * REST_FACTOR) : 0);
    if (signal.aborted || this.isUpgraded()) return;

    const fault = 'error' in end ? `The last pass failed: ${end.error}` : null;
    if (fault && (kind === 'mine' || fault !== this.passFault)) log(fault);
    if (fault && !this.passFault && config.notify) await notifyOfFault(host, platform);
    if (kind === 'mine' || fault) this.passFault = fault;
    if ('error' in end || kind === 'read') return;
    for (const line of describePass(end.summary)) log(line);
    if (!end.summary?.surfaced || !config.notify) return;
    // Counts only: a notice may show on a locked screen.
    const text = `${plural(end.summary.surfaced, 'new lesson')} to review. Run "skillmine review".`;
    await notify(host, platform, 'skillmine', text);
  }

  private async reloadConfig(): Promise<void> {
    const { log } = this.options;
    try {
      // This throws if the file is gone, which opening it afresh would not notice.
      this.first.reloadConfig();
      this.workspace = withMiningConfig(this.options.openWorkspace());
      this.configFault = null;
      this.mineAt = this.nextPass();
      log(`The config changed. Passes run ${this.describeSchedule()}.`);
    } catch (error) {
      this.configFault = `The loop is paused until the config is mended. ${messageOf(error)}`;
      log(this.configFault);
    }
    await this.publish();
  }

  /** Saves the loop's state for --status. */
  private async publish(): Promise<void> {
    if (this.isUpgraded()) return;
    const due = this.configFault === null && this.mineAt > 0 && Number.isFinite(this.mineAt);
    const problems = [this.configFault, this.passFault].filter((problem) => problem !== null);
    const was_stopped = this.options.signal.aborted;
    const state = { pid: process.pid, next_pass: due ? new Date(this.mineAt).toISOString() : null, problems };
    try {
      await withStore(this.workspace, (store) =>
        store.write(() => setMeta(store, 'daemon', { ...state, was_stopped })),
      );
    } catch (error) {
      this.options.log(messageOf(error));
    }
  }

  private hasChanged(path: string): boolean {
    const stamp = stampOfPath(path);
    const changed = stamp !== this.stamps.get(path);
    this.stamps.set(path, stamp);
    return changed;
  }

  /** In milliseconds since the epoch. `schedule` wins over `seconds`, which wins over `interval_seconds`. */
  private nextPass(): number {
    const { schedule, interval_seconds } = this.workspace.config;
    if (schedule === null) return this.lastMined + (this.options.seconds ?? interval_seconds) * 1000;
    // node-cron tells the next time only of a task that is running.
    const task = cron.schedule(schedule, () => undefined);
    const next = task.getNextRun();
    void task.destroy();
    return next?.getTime() ?? Infinity;
  }

  private describeSchedule(): string {
    const { schedule, interval_seconds } = this.workspace.config;
    return schedule === null ? `every ${this.options.seconds ?? interval_seconds} s` : `on the schedule "${schedule}"`;
  }
}

function describePass(summary: PassSummary | null): string[] {
  if (!summary) return ['Another pass is running, so this one was skipped.'];
  const { changed, mined, calls, surfaced, pending, backlog, limit } = summary;
  const counts = `read ${plural(changed, 'file')}, mined ${plural(mined, 'moment')} in ${plural(calls, 'call')}, surfaced ${surfaced}`;
  return [
    `Pass: ${counts}; ${pending} pending, ${backlog} in the backlog${limit ? `; stopped by ${limit}` : ''}.`,
    ...summary.problems,
  ];
}
