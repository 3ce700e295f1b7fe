import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import type { Host } from '../../src/model/host.js';

export const install: InstallPlaces = {
  home,
  skills: (host, project) => [join(project ? join(project, '.windsurf') : home(host), 'skills')],
  rules: (host, project) =>
    project
      ? { folder: join(project, '.windsurf', 'rules'), extension: '.md', frontMatter: 'trigger: always_on' }
      : { file: join(home(host), 'memories', 'global_rules.md') },
};

function home(host: Host): string {
  return join(host.home, '.codeium', 'windsurf');
}
