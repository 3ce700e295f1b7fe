// The domains of projects that keep a model with the `mental` CLI.
import { existsSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import which from 'which';
import type { Env } from '../../model/host.js';
import { asObject, asString, parseJson } from '../../model/json.js';
import type { Workspace } from '../../model/workspace.js';
import { findRepository, isExcluded } from '../../project/identify.js';
import { createRedactor } from '../../redact/redact.js';
import { saveDomains } from '../../store/sessions.js';
import type { Store } from '../../store/store.js';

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
  const path = host.env.PATH ?? host.env.Path;
  const program = path && folders.length > 0 && which.sync('mental', { path, nothrow: true });
  if (!program) return;
  const redact = createRedactor(config);
  const deadline = performance.now() + TIME_LIMIT_MS;
  for (const folder of folders.filter((each) => isAbsolute(each) && !isExcluded(each, config))) {
    const model = [folder, findRepository(folder)?.root ?? folder]
      .map((each) => join(each, MODEL_FOLDER))
      .find(existsSync);
    const timeout = Math.floor(deadline - performance.now());
    if (timeout <= 0 || signal?.aborted) return;
    const names = model && (await showDomains(resolve(program), model, host.env, timeout));
    if (names)
      store.write(() =>
        saveDomains(
          store,
          folder,
          names.filter((name) => redact(name) === name),
        ),
      );
  }
}

async function showDomains(program: string, model: string, env: Env, timeout: number): Promise<string[] | null> {
  const { execa } = await import('execa');
  // It gets a folder with nothing but the model, since a runtime such as Bun obeys config files where it starts.
  const cwd = mkdtempSync(join(env.TMPDIR ?? tmpdir(), 'skillmine-'));
  try {
    symlinkSync(model, join(cwd, MODEL_FOLDER), 'junction');
    const options = { cwd, env, timeout, extendEnv: false, reject: false, maxBuffer: MAX_OUTPUT_BYTES };
    const running = execa(program, ['show', '--json'], {
      ...options,
      stdin: 'ignore',
      stderr: 'ignore',
      killSignal: 'SIGKILL',
    });
    // A child of its own may keep the pipe open after it is killed.
    running.once('exit', (_, killedBy) => killedBy && running.stdout.destroy());
    const { failed, stdout } = await running;
    if (failed) return null;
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
