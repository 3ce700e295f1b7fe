import { join } from 'node:path';
import type { Host } from '../../src/model/host.js';

export function codexHome(host: Host): string {
  return host.env.CODEX_HOME || join(host.home, '.codex');
}
