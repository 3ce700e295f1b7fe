import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import { firstPresent } from '../places.js';
import { claudeHome } from './home.js';

export const install: InstallPlaces = {
  home: claudeHome,
  skills: (host, project) => [join(project ? join(project, '.claude') : claudeHome(host), 'skills')],
  commands: (host, project) => ({
    folder: join(project ? join(project, '.claude') : claudeHome(host), 'commands'),
    format: 'md',
  }),
  rules(host, project) {
    const file = join(project ?? claudeHome(host), 'CLAUDE.md');
    return project ? firstPresent([file, join(project, '.claude', 'CLAUDE.md')], file) : { file };
  },
};
