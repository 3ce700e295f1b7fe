import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import type { Host } from '../../src/model/host.js';
import { firstPresent, sharedSkills } from '../places.js';

export const install: InstallPlaces = {
  home,
  skills: (host, project) => [
    join(project ? join(project, '.opencode') : home(host), 'skills'),
    sharedSkills(host, project),
    join(project ?? host.home, '.claude', 'skills'),
  ],
  commands: (host, project) => ({
    folder: join(project ? join(project, '.opencode') : home(host), 'commands'),
    format: 'md',
  }),
  rules(host, project) {
    const file = join(project ?? home(host), 'AGENTS.md');
    return firstPresent([file, join(project ?? join(host.home, '.claude'), 'CLAUDE.md')], file);
  },
};

function home(host: Host): string {
  return join(host.env.XDG_CONFIG_HOME || join(host.home, '.config'), 'opencode');
}
