// An agent waits for this on every prompt, so it loads as little as it can: not even commander.
import { writeSync } from 'node:fs';
import { cursorDialect } from '../../adapters/cursor/hook.js';
import { commonDialect } from '../../adapters/hook.js';
import { loadConfig } from '../config/load.js';
import { pathsFor, pathsUnder } from '../config/paths.js';
import { answerHook } from '../hooks/answer.js';
import { messageOf } from '../model/errors.js';
import { HOME_FLAG, type HookAnswer, type HookDialect, type HookEvent } from '../model/hook.js';
import { readHookInput } from './hook-input.js';

const MAX_SESSION_CHARS = 256;
const DIALECTS = new Map<string, HookDialect>([
  ['claude_code', commonDialect],
  ['codex', commonDialect],
  ['cursor', cursorDialect],
  ['pi', commonDialect],
  ['opencode', commonDialect],
  ['dsh', commonDialect],
]);
const USAGE = `Usage: skillmine hook <${[...DIALECTS.keys()].join('|')}> [${HOME_FLAG} DIR]

Takes a hook's JSON on stdin, and answers on stdout. "skillmine connect" sets it up.
`;

/** Any status but 0 would show the user an error, or block their prompt. */
export async function run(args: string[]): Promise<void> {
  try {
    await respond(args);
  } catch (error) {
    if (process.env.SKILLMINE_DEBUG) process.stderr.write(`skillmine hook: ${messageOf(error)}\n`);
  } finally {
    // Winding down in the usual way takes longer, and has nothing to do.
    process.exit(0);
  }
}

async function respond([agent = '', ...flags]: string[]): Promise<void> {
  const dialect = DIALECTS.get(agent);
  const wantsHelp = [agent, ...flags].some((arg) => arg === '--help' || arg === '-h');
  if (!dialect || wantsHelp) return void writeSync(wantsHelp ? 1 : 2, USAGE);
  const input = readHookInput();
  const event = input && !process.env.SKILLMINE_CHILD && dialect.read(input);
  if (!event) return;
  const output = dialect.write(event, await answer(agent, event, flags[0] === HOME_FLAG ? flags[1] : undefined));
  if (output) writeSync(1, `${JSON.stringify(output)}\n`);
}

async function answer(agent: string, event: HookEvent, home: string | undefined): Promise<HookAnswer> {
  // The same as `homedir()`, which reads HOME first, but as a rule with one module less to load.
  const userHome = (process.platform !== 'win32' && process.env.HOME) || process.getBuiltinModule('node:os').homedir();
  const host = { home: userHome, env: process.env, now: Date.now };
  const paths = home ? pathsUnder(home) : pathsFor(host);
  const config = loadConfig(host, paths);
  if (config.sources !== 'auto') {
    // Only the agents know which sources exist.
    const [{ agents }, { chooseSources }] = await Promise.all([
      import('../../adapters/index.js'),
      import('../tail/discover.js'),
    ]);
    chooseSources(agents, host, config);
  }
  const session = event.session.slice(0, MAX_SESSION_CHARS);
  return answerHook({ host, paths, config }, agent, { ...event, session, cwd: event.cwd || process.cwd() });
}
