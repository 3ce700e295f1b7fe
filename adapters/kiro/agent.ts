import { join } from 'node:path';
import type { Agent } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { foldersOfRepository } from '../places.js';

const MANUAL = 'inclusion: manual';

export const kiro: Agent = {
  name: 'kiro',
  title: 'Kiro',
  install: {
    home: (host) => join(host.home, '.kiro'),
    instructions(disk, host, folder) {
      const top = foldersOfRepository(folder).slice(0, 1);
      const files = [null, ...top].flatMap((each) => disk.list(steering(host, each), '.md'));
      const always = files.filter((file) => !disk.read(file)?.includes(`\n${MANUAL}\n`));
      return [{ files: [...always, ...top.map((each) => join(each, 'AGENTS.md'))] }];
    },
    rules: (_, host, project) => [
      { folder: steering(host, project), extension: '.md', frontMatter: 'inclusion: always' },
    ],
    skills: (host, project) => [join(project ?? host.home, '.kiro', 'skills')],
    commands: (host, project) => ({ folder: steering(host, project), format: 'md', frontMatter: MANUAL }),
  },
};

function steering(host: Host, project: string | null): string {
  return join(project ?? host.home, '.kiro', 'steering');
}
