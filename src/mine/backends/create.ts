import type { Backend, BackendName, BackendOptions } from './backend.js';
import { createClaudeBackend } from './claude.js';
import { createCodexBackend } from './codex.js';
import { createCommandBackend } from './command.js';
import { catchFailure } from './failure.js';
import { createHttpBackend } from './http/http.js';

const CREATORS: Record<BackendName, (options: BackendOptions) => Backend> = {
  claude_cli: createClaudeBackend,
  codex_cli: createCodexBackend,
  command: createCommandBackend,
  http: createHttpBackend,
};

/** Starts nothing and never throws: a faulty set-up shows in `check` and `complete`. */
export function createBackend(name: BackendName, options: BackendOptions): Backend {
  const backend = CREATORS[name](options);
  return { ...backend, complete: (request) => backend.complete(request).catch(catchFailure) };
}
