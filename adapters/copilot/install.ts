import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import type { Host } from '../../src/model/host.js';
import { sharedSkills } from '../places.js';

export const install: InstallPlaces = {
  home,
  skills: (host, project) => [
    join(project ? join(project, '.github') : home(host), 'skills'),
    sharedSkills(host, project),
  ],
  commands: (host, project) => ({
    folder: join(project ? join(project, '.github') : home(host), 'skills'),
    format: 'skill',
  }),
  rules: (host, project) => ({
    file: join(project ? join(project, '.github') : home(host), 'copilot-instructions.md'),
  }),
};

function home(host: Host): string {
  return host.env.COPILOT_HOME || join(host.home, '.copilot');
}
