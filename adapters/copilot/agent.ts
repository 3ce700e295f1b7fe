import { join } from 'node:path';
import type { Agent } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { foldersOfRepository, namesIn, sharedSkills } from '../places.js';
import { home, source } from './source.js';

const OWN_FILE = 'copilot-instructions.md';
const EXTENSION = '.instructions.md';
const OF_OTHERS = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md'];

export const copilot: Agent = {
  name: 'copilot',
  title: 'GitHub Copilot',
  source,
  install: {
    home,
    instructions(disk, host, folder) {
      const own = (each: string): string[] => [
        join(each, OWN_FILE),
        ...disk.list(join(each, 'instructions'), EXTENSION),
      ];
      const files = foldersOfRepository(folder).flatMap((each) => [
        ...own(join(each, '.github')),
        ...namesIn(each, OF_OTHERS),
      ]);
      return [{ files: [...own(home(host)), ...files], importDepth: 4 }];
    },
    rules: (_, host, project) => [
      { file: join(folderOf(host, project), OWN_FILE) },
      { folder: join(folderOf(host, project), 'instructions'), extension: EXTENSION, frontMatter: 'applyTo: "**"' },
    ],
    skills: (host, project) => [join(folderOf(host, project), 'skills'), sharedSkills(host, project)],
    commands: (host, project) => ({ folder: join(folderOf(host, project), 'skills'), format: 'skill' }),
  },
};

function folderOf(host: Host, project: string | null): string {
  return project ? join(project, '.github') : home(host);
}
