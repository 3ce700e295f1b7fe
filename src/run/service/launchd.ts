import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SkillmineError } from '../../core/errors.js';
import { runTool, type ToolResult } from '../../core/system/run.js';
import { escapeXml, fillTemplate, runOrThrow, type ServiceSpec, type Supervisor, unescapeXml } from './supervisor.js';

const LABEL = 'local.skillmine';
const DOMAIN = `gui/${process.getuid?.()}`;
const TARGET = `${DOMAIN}/${LABEL}`;
/** Together, longer than the 20 s after which launchd kills a job that will not stop. */
const UNLOAD_POLLS = 100;
const UNLOAD_POLL_MS = 250;

export const launchd: Supervisor = {
  encoding: 'utf8',
  locate,
  probe: ['launchctl', 'print', DOMAIN],

  render: ({ argv, env }, { host }) =>
    fillTemplate('launchd/skillmine.plist', {
      label: LABEL,
      home: escapeXml(host.home),
      arguments: argv.map((arg) => `    <string>${escapeXml(arg)}</string>`).join('\n'),
      environment: Object.entries(env)
        .map(([name, value]) => `    <key>${name}</key>\n    <string>${escapeXml(value)}</string>`)
        .join('\n'),
    }),

  parse(definition) {
    const args = /<key>ProgramArguments<\/key>(.*?)<\/array>/s.exec(definition)?.[1] ?? '';
    const variables = /<key>EnvironmentVariables<\/key>(.*?)<\/dict>/s.exec(definition)?.[1] ?? '';
    const pairs = [...variables.matchAll(/<key>(\w+)<\/key>\s*<string>([^<]*)/g)];
    return {
      argv: [...args.matchAll(/<string>([^<]*)/g)].map(([, arg = '']) => unescapeXml(arg)),
      env: Object.fromEntries(pairs.map(([, name, value = '']) => [name, unescapeXml(value)])),
    };
  },

  async start(spec) {
    await stop(spec);
    // A job that was once disabled cannot be loaded.
    await runOrThrow(spec, 'launchctl', ['enable', TARGET]);
    await runOrThrow(spec, 'launchctl', ['bootstrap', DOMAIN, locate(spec)]);
    return [];
  },

  stop,
  isRunning: async (spec) => /^\s*state = running/m.test((await describeJob(spec)).stdout),
};

function locate({ host }: ServiceSpec): string {
  return join(host.home, 'Library', 'LaunchAgents', `${LABEL}.plist`);
}

function describeJob({ host }: ServiceSpec): Promise<ToolResult> {
  return runTool(host.env, 'launchctl', ['print', TARGET]);
}

/** `bootout` returns before the job is gone, and `bootstrap` fails until it is. */
async function stop(spec: ServiceSpec): Promise<void> {
  if (!(await describeJob(spec)).ok) return;
  const { reason } = await runTool(spec.host.env, 'launchctl', ['bootout', TARGET]);
  for (let polls = 0; polls < UNLOAD_POLLS; polls++) {
    if (!(await describeJob(spec)).ok) return;
    await sleep(UNLOAD_POLL_MS);
  }
  throw new SkillmineError(`The service did not stop. Run \`launchctl bootout ${TARGET}\`, then try again. ${reason}`);
}
