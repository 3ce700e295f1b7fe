import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import type { Host } from '../../src/model/host.js';
import { firstPresent, sharedSkills } from '../places.js';

export const install: InstallPlaces = {
  home,
  skills: (host, project) => [join(project ? join(project, '.pi') : home(host), 'skills'), sharedSkills(host, project)],
  commands: (host, project) => ({ folder: join(project ? join(project, '.pi') : home(host), 'prompts'), format: 'md' }),
  rules(host, project) {
    const file = join(project ?? home(host), 'AGENTS.md');
    return firstPresent([file, join(project ?? home(host), 'CLAUDE.md')], file);
  },
};

function home(host: Host): string {
  return host.env.PI_CODING_AGENT_DIR || join(host.home, '.pi', 'agent');
}
