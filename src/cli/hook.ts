// An agent waits for this on every prompt, so it loads as little as it can: not even commander.

import { existsSync, writeSync } from 'node:fs';
import { homedir } from 'node:os';
import { agents } from '../../adapters/index.js';
import { expandHome, pathsFor, pathsUnder } from '../config/paths.js';
import { messageOf } from '../core/errors.js';
import { HOME_FLAG, type HookDialect, PROBE_VARIABLE } from '../core/hook.js';
import type { Paths } from '../core/workspace.js';
import { answerHook } from '../hooks/answer.js';
import { loadSetting } from '../hooks/setting.js';
import { openMemoryDatabase } from '../store/database.js';
import { readHookInput } from './hook-input.js';

const MAX_SESSION_CHARS = 256;
const DIALECTS = new Map(agents.flatMap(({ name, connector }) => (connector ? [[name, connector.dialect]] : [])));
const USAGE = `Usage: skillmine hook <${[...DIALECTS.keys()].join('|')}> [${HOME_FLAG} DIR]

Takes a hook's JSON on stdin, and answers on stdout. "skillmine connect" sets it up.
`;

/** Always exits 0, since any other status would show the user an error or block their prompt. */
export function run([agent = '', ...flags]: string[]): void {
  const dialect = DIALECTS.get(agent);
  const wantsHelp = [agent, ...flags].some((arg) => arg === '--help' || arg === '-h');
  if (!dialect || wantsHelp) return void writeSync(wantsHelp ? 1 : 2, USAGE);
  const attempt = <T>(work: () => T): T | undefined => {
    try {
      return work();
    } catch (error) {
      if (process.env.SKILLMINE_DEBUG) process.stderr.write(`skillmine hook: ${messageOf(error)}\n`);
      return undefined;
    }
  };
  const output = attempt(() => respond(agent, dialect, flags)) ?? dialect.silence;
  if (output) attempt(() => writeSync(1, `${JSON.stringify(output)}\n`));
  // Exit at once: Node's normal shutdown is slower, and nothing is left to flush.
  process.exit(0);
}

function respond(agent: string, dialect: HookDialect, flags: string[]): object | null {
  const input = readHookInput();
  const host = { home: homedir(), env: process.env, now: Date.now };
  const named = flags[0] === HOME_FLAG ? expandHome(flags[1] ?? '', host) : undefined;
  const paths = named ? pathsUnder(named) : pathsFor(host);
  if (process.env[PROBE_VARIABLE]) return probe(paths);
  const read = input && !process.env.SKILLMINE_CHILD && dialect.read(input, process.env);
  if (!read || !existsSync(paths.state)) return null;
  const cwd = read.cwd || process.cwd();
  const event = { ...read, session: read.session.slice(0, MAX_SESSION_CHARS), cwd };
  if (event.tool) event.tool.cwd ||= cwd;
  return dialect.write(event, answerHook(loadSetting(host, paths, agents), agent, dialect, event));
}

/** For `doctor`. The Node that runs a hook may be another than the user's. */
function probe({ home }: Paths): { home: string; problem?: string } {
  try {
    openMemoryDatabase().close();
    return { home };
  } catch (error) {
    return { home, problem: messageOf(error) };
  }
}
