import { join } from 'node:path';
import type { Host } from '../../src/core/host.js';

export function claudeHome(host: Host): string {
  return host.env.CLAUDE_CONFIG_DIR || join(host.home, '.claude');
}
