import { join } from 'node:path';
import type { Agent, Disk } from '../../src/core/agent.js';
import { HOOK_TIMEOUT_SECONDS } from '../../src/core/connector.js';
import type { Host } from '../../src/core/host.js';
import { asObject } from '../../src/core/json.js';
import { groupedEntry } from '../hook.js';
import { foldersOfRepository, namesIn, sharedSkills, textsOf } from '../places.js';
import { geminiDialect } from './hook.js';
import { source } from './source.js';

/** As of 0.72.0. */
const BUILT_IN =
  `about agents auth bashes bug chat clear commands compress copy dir directory docs editor exit extensions
  help hooks ide init mcp memory model permissions plan policies privacy quit restore resume rewind settings
  setup-github shells skills stats terminal-setup theme tools upgrade vim`.split(/\s+/);

const matcher = '^(run_shell_command|replace|write_file)$';

export const gemini: Agent = {
  name: 'gemini',
  title: 'Gemini CLI',
  source,
  install: {
    home,
    instructions(disk, host, folder) {
      const folders = foldersOfRepository(folder);
      const names = namesOf(disk, host, folder);
      return [{ files: [home(host), ...folders].flatMap((each) => namesIn(each, names)), importDepth: 5 }];
    },
    rules: (disk, host, project) =>
      namesIn(project ?? home(host), namesOf(disk, host, project)).map((file) => ({ file })),
    skills: (host, project) => [join(folderOf(host, project), 'skills'), sharedSkills(host, project)],
    commands: (host, project) => ({
      folder: join(folderOf(host, project), 'commands'),
      format: 'toml',
      expands: /[!@]\{|\{\{args\}\}/,
    }),
    builtIn: { command: BUILT_IN },
    memory(disk, host, project) {
      const name = project && asObject(disk.json(join(home(host), 'projects.json')).projects)[project];
      return typeof name === 'string' ? join(home(host), 'tmp', name, 'memory') : null;
    },
  },
  connector: {
    dialect: geminiDialect,
    skills: (host) => join(home(host), 'skills'),
    hooks: {
      file: (host) => join(home(host), 'settings.json'),
      events: [
        { name: 'SessionStart' },
        { name: 'BeforeAgent' },
        { name: 'AfterAgent' },
        { name: 'PreCompress', matcher: 'manual' },
        { name: 'BeforeTool', matcher, tool: 'before' },
        { name: 'AfterTool', matcher, tool: 'after' },
      ],
      // Gemini CLI counts in milliseconds.
      entry: groupedEntry(HOOK_TIMEOUT_SECONDS * 1000),
      refuses: ['trailing comma'],
      offSwitch: ({ hooksConfig }) => (asObject(hooksConfig).enabled === false ? '"hooksConfig.enabled": false' : null),
    },
    notice: 'It takes effect in the next session.',
  },
};

function home(host: Host): string {
  return join(host.env.GEMINI_CLI_HOME || host.home, '.gemini');
}

function folderOf(host: Host, project: string | null): string {
  return project ? join(project, '.gemini') : home(host);
}

/** The project's `context.fileName` wins over the user's. */
function namesOf(disk: Disk, host: Host, folder: string | null): string[] {
  const set = [folderOf(host, folder), home(host)].map((each) =>
    textsOf(asObject(disk.json(join(each, 'settings.json')).context).fileName),
  );
  return [...new Set([...(set.find((names) => names.length > 0) ?? []), 'GEMINI.md'])];
}
