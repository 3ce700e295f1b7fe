import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';

export const install: InstallPlaces = {
  home: (host) => join(host.home, '.cline'),
  skills: (host, project) => [join(project ?? host.home, '.cline', 'skills')],
  rules(host, project) {
    const place = project ? join(project, '.clinerules') : join(host.home, 'Documents', 'Cline', 'Rules');
    // In older projects .clinerules is one file.
    return statSync(place, { throwIfNoEntry: false })?.isFile() ? { file: place } : { folder: place, extension: '.md' };
  },
};
