import { once } from 'node:events';
import type { Env } from '../core/host.js';
import { startProcess } from '../core/system/run.js';

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Rejects if there is nothing to open it with. The browser outlives this process. */
export async function openBrowser(url: string, platform: NodeJS.Platform, env: Env): Promise<void> {
  const [program, ...args] = OPENERS[platform] ?? ['xdg-open'];
  const child = startProcess(env, program, [...args, url], { stdio: 'ignore', detached: true });
  child.unref();
  await once(child, 'spawn');
}
