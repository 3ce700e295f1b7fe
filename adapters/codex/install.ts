import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import { firstPresent, sharedSkills } from '../places.js';
import { codexHome } from './home.js';

export const install: InstallPlaces = {
  home: codexHome,
  skills: (host, project) => [
    sharedSkills(host, project),
    join(project ? join(project, '.codex') : codexHome(host), 'skills'),
  ],
  // Not the shared folder of skills, in which other agents would offer it to their models.
  commands: (host, project) => ({
    folder: join(project ? join(project, '.codex') : codexHome(host), 'skills'),
    format: 'skill',
  }),
  rules(host, project) {
    const folder = project ?? codexHome(host);
    return firstPresent([join(folder, 'AGENTS.override.md')], join(folder, 'AGENTS.md'));
  },
};
