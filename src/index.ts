// The library API. All that is exported here is kept working in later releases.

import { homedir } from 'node:os';
import { agents } from '../adapters/index.js';
import type { Config } from '../state/generated/config.js';
import type { Edits } from '../state/generated/edits.js';
import { openConfig } from './config/load.js';
import { pathsFor } from './config/paths.js';
import type { Env } from './core/host.js';
import type { Workspace } from './core/workspace.js';
import { type Installed, type InstallOptions, installCandidate } from './lessons/review/install.js';
import { type CandidateView, listQueue, showCandidate } from './lessons/review/queue.js';
import { type Rejected, rejectCandidate } from './lessons/review/reject.js';
import { editCandidate } from './lessons/review/revisions.js';
import { type Preview, previewPass } from './run/pass/dry-run.js';
import { type PassSummary, runPass } from './run/pass/pass.js';
import { refillAfter } from './run/pass/queue.js';
import { readStatus, type Status } from './run/pass/status.js';
import { withStore } from './store/open.js';

export { SkillmineError, UsageError } from './core/errors.js';
export { RiskError } from './lessons/review/risks.js';
export type {
  CandidateView as Candidate,
  Config,
  Edits,
  Installed,
  InstallOptions,
  PassSummary,
  Preview,
  Rejected,
  Status,
};

export interface SkillmineOptions {
  /** Stands for `process.env`. HOME, SKILLMINE_HOME, PATH and the agents' own variables are read from it. */
  env?: Env;
  /** Laid over the user's config.json. */
  config?: Partial<Config>;
  /** Stands for `Date.now`. */
  now?: () => number;
}

export interface RunOptions {
  /** Read all history again. */
  full?: boolean;
  /** Mine all history again, and pay for it. */
  remine?: boolean;
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
  /** Told, before the first call to a backend that the config names, where text will go and what it may cost. */
  onNotice?: (message: string) => void;
}

export interface Skillmine {
  /** Reads what is new and mines within budget. Null if another pass is running. */
  runPass(options?: RunOptions): Promise<PassSummary | null>;
  /** The prompts that the next pass would send. It calls nothing and changes nothing. */
  preview(options?: RunOptions): Promise<Preview>;
  status(): Promise<Status>;
  /** The pending candidates, best first. With `all`, scratch and decided ones too. */
  list(options?: { all?: boolean }): Promise<CandidateView[]>;
  show(id: string): Promise<CandidateView>;
  edit(id: string, edits: Edits): Promise<CandidateView>;
  /** Throws `RiskError` if the risk lint finds anything, unless `acknowledgeRisk` is set. */
  install(id: string, options?: InstallOptions): Promise<Installed>;
  reject(id: string, options?: { comment?: string }): Promise<Rejected>;
}

/** Throws `UsageError` if the config is faulty. Nothing is held open between calls. */
export function createSkillmine({ env = process.env, config, now = Date.now }: SkillmineOptions = {}): Skillmine {
  const host = { home: env.HOME ?? env.USERPROFILE ?? homedir(), env, now };
  const paths = pathsFor(host);
  const workspace: Workspace = { host, paths, agents, ...openConfig(host, paths, config) };
  return {
    runPass: (options) => runPass(workspace, options),
    preview: (options) => previewPass(workspace, options),
    status: () => readStatus(workspace),
    list: (options) => withStore(workspace, (store) => listQueue(store, workspace, options)),
    show: (id) => withStore(workspace, (store) => showCandidate(store, workspace, id)),
    edit: (id, edits) =>
      withStore(workspace, (store) => showCandidate(store, workspace, editCandidate(store, workspace, id, edits).id)),
    install: (id, options) =>
      withStore(workspace, (store) => refillAfter(store, workspace, installCandidate(store, workspace, id, options))),
    reject: (id, options) =>
      withStore(workspace, (store) => refillAfter(store, workspace, rejectCandidate(store, workspace, id, options))),
  };
}
