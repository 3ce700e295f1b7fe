import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { readText } from '../../src/core/system/files.js';
import { foldersOfRepository, namesIn } from '../places.js';

const XDG_DOCUMENTS = /^XDG_DOCUMENTS_DIR="(.+)"/m;

export const cline: Agent = {
  name: 'cline',
  title: 'Cline',
  install: {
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
  },
};

/**
 * Cline asks the system for the documents folder, which a translated Linux desktop or OneDrive moves. Where Linux has
 * none, that is the home folder. Cline makes its Rules folder when it starts, which shows the one that it was given.
 */
function documents({ home, env }: Host, name: string): string {
  const settings = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'user-dirs.dirs');
  const xdg = XDG_DOCUMENTS.exec(readText(settings))?.[1];
  const moved = [xdg?.replace(/^\$HOME/, () => home), env.OneDrive && join(env.OneDrive, 'Documents'), home];
  const used = moved.find((folder) => folder && existsSync(join(folder, 'Cline', 'Rules')));
  return join(used ?? join(home, 'Documents'), 'Cline', name);
}
