import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import type { Host } from '../../src/model/host.js';
import { sharedSkills } from '../places.js';

export const install: InstallPlaces = {
  home,
  skills: (host, project) => [
    join(project ? join(project, '.gemini') : home(host), 'skills'),
    sharedSkills(host, project),
  ],
  commands: (host, project) => ({
    folder: join(project ? join(project, '.gemini') : home(host), 'commands'),
    format: 'toml',
  }),
  rules: (host, project) => ({ file: join(project ?? home(host), 'GEMINI.md') }),
};

function home(host: Host): string {
  return join(host.env.GEMINI_CLI_HOME || host.home, '.gemini');
}
