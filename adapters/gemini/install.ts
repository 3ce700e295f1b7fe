import { join } from 'node:path';
import type { Disk, InstallPlaces } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { asObject } from '../../src/core/json.js';
import { foldersOfRepository, namesIn, sharedSkills, textsOf } from '../places.js';

/** As of 0.72.0. */
const BUILT_IN =
  `about agents auth bashes bug chat clear commands compress copy dir directory docs editor exit extensions
  help hooks ide init mcp memory model permissions plan policies privacy quit restore resume rewind settings
  setup-github shells skills stats terminal-setup theme tools upgrade vim`.split(/\s+/);

export const install: InstallPlaces = {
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
