import { messageOf, SkillmineError } from '../../core/errors.js';
import type { Backend, BackendName, BackendOptions, Client, ModelResult } from './backend.js';
import { createClaudeBackend } from './claude.js';
import { createCodexBackend } from './codex.js';
import { createCommandBackend } from './command.js';
import { NOTHING_SPENT } from './failure.js';
import { createHttpBackend } from './http/http.js';

const CREATORS: Record<BackendName, (options: BackendOptions) => Client> = {
  claude_cli: createClaudeBackend,
  codex_cli: createCodexBackend,
  command: createCommandBackend,
  http: createHttpBackend,
};

/** Starts nothing and never throws: a faulty set-up shows in `check` and `complete`. */
export function createBackend(name: BackendName, options: BackendOptions): Backend {
  const client = CREATORS[name](options);
  const check = (): Promise<string | null> =>
    Promise.resolve()
      .then(client.check)
      .then(() => null, messageOf);
  return { ...client, check, complete: (request) => client.complete(request).catch(failureOf) };
}

function failureOf(error: unknown): ModelResult {
  const message = messageOf(error);
  if (error instanceof SkillmineError) return { ok: false, failure: { kind: 'setup', message }, ...NOTHING_SPENT };
  return { ok: false, failure: { kind: 'other', message } };
}
