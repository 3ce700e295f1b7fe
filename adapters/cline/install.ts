import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import type { Host } from '../../src/model/host.js';
import { foldersOfRepository, namesIn } from '../places.js';

export const install: InstallPlaces = {
  home: (host) => join(host.home, '.cline'),
  instructions(disk, host, folder) {
    const [top] = foldersOfRepository(folder);
    const own = top
      ? [...namesIn(top, ['.clinerules', 'AGENTS.md']), ...disk.list(join(top, '.clinerules'), '.md')]
      : [];
    const rules = own.filter((file) => !disk.matches(file, ['**/.clinerules/workflows/**']));
    return [{ files: [...disk.list(documents(host, 'Rules'), '.md'), ...rules] }];
  },
  rules(disk, host, project) {
    const place = project ? join(project, '.clinerules') : documents(host, 'Rules');
    // In older projects .clinerules is one file.
    return [disk.read(place) === null ? { folder: place, extension: '.md' } : { file: place }];
  },
  skills: (host, project) => [join(project ?? host.home, '.cline', 'skills')],
  commands: (host, project) => ({
    folder: project ? join(project, '.clinerules', 'workflows') : documents(host, 'Workflows'),
    format: 'md',
  }),
};

function documents(host: Host, name: string): string {
  return join(host.home, 'Documents', 'Cline', name);
}
