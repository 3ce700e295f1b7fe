import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import { sharedSkills } from '../places.js';

export const install: InstallPlaces = {
  home: (host) => join(host.home, '.cursor'),
  skills: (host, project) => [join(project ?? host.home, '.cursor', 'skills'), sharedSkills(host, project)],
  commands: (host, project) => ({ folder: join(project ?? host.home, '.cursor', 'skills'), format: 'skill' }),
  // Its global rules are kept in its settings, and in no file.
  rules: (_, project) =>
    project ? { folder: join(project, '.cursor', 'rules'), extension: '.mdc', frontMatter: 'alwaysApply: true' } : null,
};
