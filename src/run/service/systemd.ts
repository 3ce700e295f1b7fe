import { rmSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { runTool } from '../../core/system/run.js';
import { fillTemplate, type Launch, runOrThrow, type ServiceSpec, type Supervisor } from './supervisor.js';

const UNIT = 'skillmine.service';
const ENV_PROGRAM = '/usr/bin/env';

export const systemd: Supervisor = {
  encoding: 'utf8',
  locate,
  probe: ['systemctl', '--user', 'show', '--property=Version'],

  render({ argv, env }) {
    // systemd refuses a quote or a backslash in the program's own path, however it is escaped.
    const [program = '', ...args] = /['"\\]/.test(argv[0] ?? '') ? [ENV_PROGRAM, ...argv] : argv;
    // Variables are expanded in arguments, but neither in the program's path nor in Environment=.
    const words = [program, ...args.map((arg) => arg.replaceAll('$', () => '$$'))];
    return fillTemplate('systemd/skillmine.service', {
      command: words.map(quote).join(' '),
      environment: Object.entries(env)
        .map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`)
        .join('\n'),
    });
  },

  parse(definition): Launch {
    const [program = '', ...escaped] = readWords(definition, 'ExecStart');
    const args = escaped.map((arg) => arg.replaceAll('$$', '$'));
    const pairs = readWords(definition, 'Environment').map((pair) => pair.split(/=(.*)/, 2));
    return { argv: program === ENV_PROGRAM ? args : [program, ...args], env: Object.fromEntries(pairs) };
  },

  async start(spec) {
    for (const args of [['daemon-reload'], ['enable', UNIT], ['restart', UNIT]]) {
      await runOrThrow(spec, 'systemctl', ['--user', ...args]);
    }
    return ['It runs while you are logged in. To keep it running after that, run `loginctl enable-linger`.'];
  },

  stop: (spec) => runOrThrow(spec, 'systemctl', ['--user', 'disable', '--now', UNIT]),

  async forget(spec) {
    rmSync(join(dirname(await locate(spec)), 'default.target.wants', UNIT), { force: true });
    // Both fail harmlessly where the manager is down, or the unit never failed.
    await runTool(spec.host.env, 'systemctl', ['--user', 'daemon-reload']);
    await runTool(spec.host.env, 'systemctl', ['--user', 'reset-failed', UNIT]);
  },

  isRunning: async ({ host }) => (await runTool(host.env, 'systemctl', ['--user', 'is-active', UNIT])).ok,
};

/** systemd does not see an XDG_CONFIG_HOME that a shell's profile sets, so it is asked where it looks first. */
async function locate({ host }: ServiceSpec): Promise<string> {
  const { stdout } = await runTool(host.env, 'systemctl', ['--user', 'show', '--property=UnitPath']);
  const searched = /^UnitPath="?(\/.*?)\/systemd\/user\.control/.exec(stdout)?.[1]?.replace(/\\(.)/g, '$1');
  const configured = searched ?? host.env.XDG_CONFIG_HOME;
  return join(configured && isAbsolute(configured) ? configured : join(host.home, '.config'), 'systemd', 'user', UNIT);
}

function quote(word: string): string {
  return /^[\w/.:=-]+$/.test(word) ? word : `"${word.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;
}

function readWords(definition: string, key: string): string[] {
  const values = definition
    .split('\n')
    .flatMap((line) => (line.startsWith(`${key}=`) ? line.slice(key.length + 1) : []));
  return [...values.join(' ').matchAll(/"((?:[^"\\]|\\.)*)"|\S+/g)].map(([word, quoted]) =>
    (quoted ?? word).replace(/\\(.)/g, '$1').replaceAll('%%', '%'),
  );
}
