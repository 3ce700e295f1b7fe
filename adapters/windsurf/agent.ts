import { join } from 'node:path';
import type { Agent, Disk } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { foldersOfRepository, namesIn } from '../places.js';

/** Windsurf's limits are in characters. Counting bytes instead errs on the safe side. */
const MAX_GLOBAL = 6000;
const MAX_RULE_FILE = 12_000;

export const windsurf: Agent = {
  name: 'windsurf',
  title: 'Windsurf',
  install: {
    home,
    instructions: (disk, host, folder) => [
      { files: [globalRules(host)], maxBytes: MAX_GLOBAL },
      ...foldersOfRepository(folder).flatMap((each) => [
        { files: namesIn(each, ['AGENTS.md', '.windsurfrules']) },
        ...['.devin', '.windsurf']
          .flatMap((name) => rulesIn(disk, each, name))
          .map((file) => ({ files: [file], maxBytes: MAX_RULE_FILE })),
      ]),
    ],
    rules: (disk, host, project) => [
      project
        ? { folder: rulesFolder(disk, project), extension: '.md', frontMatter: 'trigger: always_on' }
        : { file: globalRules(host) },
    ],
    skills: (host, project) => [join(project ? join(project, '.windsurf') : home(host), 'skills')],
    commands: (host, project) => ({
      folder: project ? join(project, '.windsurf', 'workflows') : join(home(host), 'global_workflows'),
      format: 'md',
    }),
  },
};

/** Since it became Devin Desktop, it prefers .devin. Older versions know only .windsurf, which it still reads. */
function rulesFolder(disk: Disk, project: string): string {
  return join(project, rulesIn(disk, project, '.devin').length > 0 ? '.devin' : '.windsurf', 'rules');
}

function rulesIn(disk: Disk, project: string, folder: string): string[] {
  return disk.list(join(project, folder, 'rules'), '.md');
}

function home(host: Host): string {
  return join(host.home, '.codeium', 'windsurf');
}

function globalRules(host: Host): string {
  return join(home(host), 'memories', 'global_rules.md');
}
