// The domains of projects that keep a model with the `mental` CLI.

import { existsSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Env } from '../../core/host.js';
import { asObject, asString, parseJson } from '../../core/json.js';
import { findProgram, runTool } from '../../core/system/run.js';
import type { Workspace } from '../../core/workspace.js';
import { findRepository } from '../../read/project/repository.js';
import { saveDomains } from '../../store/sessions.js';
import type { Store } from '../../store/store.js';
import { createRedactor } from '../../text/redact/redact.js';

const MODEL_FOLDER = '.mental';
/** For all projects of a pass together. */
const TIME_LIMIT_MS = 5000;
const MAX_OUTPUT_BYTES = 4 << 20;
const MAX_DOMAINS = 200;
const DOMAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N} _-]{0,31}$/u;

/** Domains are only tags, so a CLI that fails or hangs leaves the known ones as they are. */
export async function refreshDomains(
  store: Store,
  { host, config }: Workspace,
  folders: string[],
  signal?: AbortSignal,
): Promise<void> {
  const program = folders.length > 0 && findProgram(host.env, 'mental');
  if (!program) return;
  const redact = createRedactor(config);
  const deadline = performance.now() + TIME_LIMIT_MS;
  for (const folder of folders.filter((each) => isAbsolute(each))) {
    const model = [folder, findRepository(folder)?.root ?? folder]
      .map((each) => join(each, MODEL_FOLDER))
      .find(existsSync);
    const timeout = Math.floor(deadline - performance.now());
    if (timeout <= 0 || signal?.aborted) return;
    const names = model ? await showDomains(program, model, host.env, timeout) : null;
    const clean = names?.filter((name) => redact(name) === name);
    if (clean) store.write(() => saveDomains(store, folder, clean));
  }
}

async function showDomains(program: string, model: string, env: Env, timeout: number): Promise<string[] | null> {
  // It gets a folder with nothing but the model, since a runtime such as Bun obeys config files where it starts.
  const cwd = mkdtempSync(join(env.TMPDIR ?? tmpdir(), 'skillmine-'));
  try {
    symlinkSync(model, join(cwd, MODEL_FOLDER), 'junction');
    const { ok, stdout } = await runTool(env, program, ['show', '--json'], {
      cwd,
      timeout,
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    if (!ok) return null;
    const { domains } = asObject(parseJson(stdout));
    // The CLI keys its domains by name. Tools that wrap it give a list.
    const names = Array.isArray(domains)
      ? domains.map((domain) => asString(asObject(domain).name))
      : Object.keys(asObject(domains));
    return names.filter((name) => DOMAIN_NAME.test(name)).slice(0, MAX_DOMAINS);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
