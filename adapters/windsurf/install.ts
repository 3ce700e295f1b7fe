import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import type { Host } from '../../src/model/host.js';
import { foldersOfRepository, namesIn } from '../places.js';

/** Windsurf's limits are in characters. Counting bytes instead errs on the safe side. */
const MAX_GLOBAL = 6000;
const MAX_RULE_FILE = 12_000;

export const install: InstallPlaces = {
  home,
  instructions: (disk, host, folder) => [
    { files: [globalRules(host)], maxBytes: MAX_GLOBAL },
    ...foldersOfRepository(folder).flatMap((each) => [
      { files: namesIn(each, ['AGENTS.md', '.windsurfrules']) },
      ...disk.list(join(each, '.windsurf', 'rules'), '.md').map((file) => ({ files: [file], maxBytes: MAX_RULE_FILE })),
    ]),
  ],
  rules: (_, host, project) => [
    project
      ? { folder: join(project, '.windsurf', 'rules'), extension: '.md', frontMatter: 'trigger: always_on' }
      : { file: globalRules(host) },
  ],
  skills: (host, project) => [join(project ? join(project, '.windsurf') : home(host), 'skills')],
  commands: (host, project) => ({
    folder: project ? join(project, '.windsurf', 'workflows') : join(home(host), 'global_workflows'),
    format: 'md',
  }),
};

function home(host: Host): string {
  return join(host.home, '.codeium', 'windsurf');
}

function globalRules(host: Host): string {
  return join(home(host), 'memories', 'global_rules.md');
}
