import { join } from 'node:path';
import type { InstallPlaces } from '../../src/core/agent.js';
import { foldersOfRepository, namesIn, sharedSkills } from '../places.js';

// Its global rules are kept in its settings, and in no file.
export const install: InstallPlaces = {
  home: (host) => join(host.home, '.cursor'),
  instructions: (disk, _, folder) => [
    {
      files: foldersOfRepository(folder).flatMap((each) => [
        ...namesIn(each, ['AGENTS.md', '.cursorrules']),
        ...disk.list(join(each, '.cursor', 'rules'), '.mdc'),
      ]),
    },
  ],
  rules: (_disk, _host, project) =>
    project ? [{ folder: join(project, '.cursor', 'rules'), extension: '.mdc', frontMatter: 'alwaysApply: true' }] : [],
  skills: (host, project) => [join(project ?? host.home, '.cursor', 'skills'), sharedSkills(host, project)],
  commands: (host, project) => ({ folder: join(project ?? host.home, '.cursor', 'skills'), format: 'skill' }),
};
