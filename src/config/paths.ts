import { join, resolve } from 'node:path';
import type { Host } from '../core/host.js';
import type { Paths } from '../core/workspace.js';

export function pathsFor(host: Host): Paths {
  return pathsUnder(resolve(expandHome(host.env.SKILLMINE_HOME || '~/.skillmine', host)));
}

export function pathsUnder(home: string): Paths {
  return { home, config: join(home, 'config.json'), state: join(home, 'state'), logs: join(home, 'logs') };
}

export function expandHome(path: string, host: Host): string {
  return path.replace(/^~(?=$|[/\\])/, () => host.home);
}
