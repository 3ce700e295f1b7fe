// Runs npm for the scripts that set a checkout up. It imports nothing that needs installing.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Acts on `cwd` alone, also from inside a global install. Ends this process if npm fails. */
export function npm(command, cwd = '.') {
  // The headers that came with Node spare the compiler a download.
  const prefix = resolve(process.execPath, '../..');
  const env = { ...(existsSync(`${prefix}/include/node/node.h`) && { npm_config_nodedir: prefix }), ...process.env };
  const line = `npm ${command} --global=false --location=project --no-audit --no-fund`;
  const { status } = spawnSync(line, { shell: true, cwd, env, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
