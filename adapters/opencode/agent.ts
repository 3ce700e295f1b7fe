import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Agent, Disk } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { extensionDialect } from '../hook.js';
import { firstPresent, foldersOfRepository, namesIn, sharedSkills, textsOf } from '../places.js';
import { dataFolder, source } from './source.js';

/** As of 1.19.5. */
const BUILT_IN =
  `agents compact connect copy debug diff editor exit export fork help init mcps models move new redo rename
  review sessions share skills status themes thinking timeline timestamps undo unshare variants`.split(/\s+/);

export const opencode: Agent = {
  name: 'opencode',
  title: 'OpenCode',
  source,
  install: {
    home,
    instructions(disk, host, folder) {
      const folders = foldersOfRepository(folder);
      // The first name that any of the folders holds is the one that is read in all of them.
      const found = namesOf(host).map((name) => folders.flatMap((each) => firstPresent(disk, [join(each, name)])));
      const files = [
        ...firstPresent(disk, globalFiles(host)),
        ...(found.find((each) => each.length > 0) ?? []),
        ...listedFiles(disk, host, folders),
      ];
      return [{ files: [...new Set(files)], readsLinksTwice: true }];
    },
    rules: (_, host, project) =>
      (project ? namesIn(project, namesOf(host)) : globalFiles(host)).map((file) => ({ file })),
    skills: (host, project) => [
      join(folderOf(host, project), 'skills'),
      sharedSkills(host, project),
      join(project ?? host.home, '.claude', 'skills'),
    ],
    commands: (host, project) => ({
      folder: join(folderOf(host, project), 'commands'),
      format: 'md',
      takesArguments: true,
      expands: /\$\d/,
      attaches: true,
    }),
    builtIn: { command: BUILT_IN },
  },
  connector: {
    dialect: extensionDialect,
    skills: (host) => join(home(host), 'skills'),
    extension: { file: (host) => join(home(host), 'plugins', 'skillmine.js'), template: 'opencode.js' },
    notice: 'It takes effect when OpenCode next starts.',
  },
};

function home(host: Host): string {
  return join(host.env.XDG_CONFIG_HOME || join(host.home, '.config'), 'opencode');
}

function folderOf(host: Host, project: string | null): string {
  return project ? join(project, '.opencode') : home(host);
}

/** Version 2 reads only AGENTS.md. It makes this folder when it first starts, and version 1 never does. */
function isVersion2(host: Host): boolean {
  return existsSync(join(dataFolder(host), 'shell'));
}

function namesOf(host: Host): string[] {
  return isVersion2(host) ? ['AGENTS.md'] : ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];
}

function globalFiles(host: Host): string[] {
  return [join(home(host), 'AGENTS.md'), ...(isVersion2(host) ? [] : [join(host.home, '.claude', 'CLAUDE.md')])];
}

/** What the key `instructions` of its config names, by path or by glob. */
function listedFiles(disk: Disk, host: Host, folders: string[]): string[] {
  return [home(host), ...folders]
    .flatMap((folder) => namesIn(folder, ['opencode.json', 'opencode.jsonc']))
    .flatMap((file) => textsOf(disk.json(file).instructions))
    .flatMap((entry) =>
      entry.startsWith('~/') ? join(host.home, entry.slice(2)) : folders.map((each) => resolve(each, entry)),
    )
    .flatMap((glob) => {
      if (!glob.includes('*')) return glob;
      const base = dirname(glob.slice(0, glob.indexOf('*') + 1));
      return disk.list(base, '.md').filter((file) => disk.matches(file, [glob]));
    });
}
