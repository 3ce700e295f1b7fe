import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathsUnder } from '../../config/paths.js';
import { SkillmineError, UsageError } from '../../core/errors.js';
import { runTool, type ToolResult } from '../../core/system/run.js';
import { stopLoop } from '../stop.js';
import {
  escapeXml,
  fillTemplate,
  type Launch,
  MARKER,
  runOrThrow,
  type ServiceSpec,
  type Supervisor,
  unescapeXml,
} from './supervisor.js';

/** SCHED_S_TASK_RUNNING, as "Last Result". Unlike the status beside it, it is the same in every language. */
const RUNNING_CODE = '"267009"';
/** A task has no environment of its own, so node imports this before the script. */
const PRELOAD = 'data:text/javascript,Object.assign(process.env,';

export const schtasks: Supervisor = {
  // schtasks misreads UTF-8.
  encoding: 'utf16le',
  locate,
  probe: ['schtasks', '/Query', '/?'],

  render({ argv: [node = '', ...args], env }, spec) {
    for (const path of [node, spec.script]) refuseVariable(path, spec);
    const { USERDOMAIN, USERNAME } = spec.host.env;
    // A logon trigger with no user is for everybody, which only an administrator may register.
    const user = USERNAME && [USERDOMAIN, USERNAME].filter(Boolean).join('\\');
    const words = [node, '--import', writePreload(env), ...args];
    return fillTemplate('windows/skillmine.xml', {
      user: user ? `<UserId>${escapeXml(user)}</UserId>` : '',
      arguments: escapeXml(words.map((word) => (/^[\w.-]+$/.test(word) ? word : `"${word}"`)).join(' ')),
    });
  },

  parse(definition) {
    const line = unescapeXml(/<Arguments>--headless ([^<]*)/.exec(definition)?.[1] ?? '');
    const words = [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
    const pairs = [...(words.find((word) => word.startsWith(PRELOAD)) ?? '').matchAll(/(\w+):'([^']*)'/g)];
    return {
      argv: words.filter((word) => word !== '--import' && !word.startsWith(PRELOAD)),
      env: Object.fromEntries(pairs.map(([, name, value]) => [name, JSON.parse(`"${value}"`)])),
    };
  },

  async query(spec) {
    const { ok, stdout } = await runOnTask(spec, '/Query', '/XML');
    if (!ok) return undefined;
    // The output's encoding is unknown, so only its ASCII can be trusted. For other characters, read the registered file.
    const answer = stdout.replaceAll('\0', '');
    const isGarbled = answer.includes(MARKER) && /<Arguments>[^<]*(\?|[^ -~])[^<]*<\//.test(answer);
    return isGarbled && existsSync(locate(spec)) ? readFileSync(locate(spec), 'utf16le') : answer;
  },

  async start(spec) {
    await end(spec);
    await runOrThrow(spec, 'schtasks', ['/Create', '/TN', nameTask(spec), '/XML', locate(spec), '/F']);
    await runOrThrow(spec, 'schtasks', ['/Run', '/TN', nameTask(spec)]);
    return [];
  },

  async stop(spec) {
    await end(spec);
    await runOrThrow(spec, 'schtasks', ['/Delete', '/TN', nameTask(spec), '/F']);
  },

  async isRunning(spec) {
    const { stdout } = await runOnTask(spec, '/Query', '/FO', 'CSV', '/NH', '/V');
    return stdout.includes(RUNNING_CODE) || stdout.includes('"Running"');
  },
};

/** `/End` ends only the task's own process, which is the console host. The loop inside it may live on. */
async function end(spec: ServiceSpec): Promise<void> {
  await runOnTask(spec, '/End'); // Fails harmlessly if nothing runs.
  if (await stopLoop(pathsUnder(spec.stateHome))) return;
  throw new SkillmineError(
    'The loop is still running. End its process, whose id "skillmine --status" shows, then try again.',
  );
}

function locate({ stateHome }: ServiceSpec): string {
  return join(stateHome, 'scheduled-task.xml');
}

/** All users of a machine share one set of names. */
function nameTask({ host }: ServiceSpec): string {
  return host.env.USERNAME ? `skillmine-${host.env.USERNAME}` : 'skillmine';
}

function runOnTask(spec: ServiceSpec, action: string, ...args: string[]): Promise<ToolResult> {
  return runTool(spec.host.env, 'schtasks', [action, '/TN', nameTask(spec), ...args]);
}

/** Escapes all that means something to JavaScript, a URL, a command line or Task Scheduler. */
function writePreload(env: Launch['env']): string {
  const toEscape = (unit: string): string =>
    unit === '\\' ? '\\\\' : `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const pairs = Object.entries(env).map(([name, value]) => `${name}:'${value.replace(/[^\w :;,./()-]/g, toEscape)}'`);
  return `${PRELOAD}{${pairs.join(',')}})`;
}

/** Task Scheduler expands %NAME% where NAME is set, and has no escape for it. Any other % stays as it is. */
function refuseVariable(path: string, { host }: ServiceSpec): void {
  const name = Object.keys(host.env).find((key) => path.toUpperCase().includes(`%${key.toUpperCase()}%`));
  if (name) throw new UsageError(`Task Scheduler would expand %${name}% in ${path}. Move that to another folder.`);
}
