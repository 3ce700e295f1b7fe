import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';

export const install: InstallPlaces = {
  home: (host) => join(host.home, '.kiro'),
  skills: (host, project) => [join(project ?? host.home, '.kiro', 'skills')],
  rules: (host, project) => ({
    folder: join(project ?? host.home, '.kiro', 'steering'),
    extension: '.md',
    frontMatter: 'inclusion: always',
  }),
};
