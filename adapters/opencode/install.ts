import { dirname, join, resolve } from 'node:path';
import type { Disk, InstallPlaces } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { firstPresent, foldersOfRepository, namesIn, sharedSkills, textsOf } from '../places.js';

const NAMES = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];

/** As of 1.19.5. */
const BUILT_IN =
  `agents compact connect copy debug diff editor exit export fork help init mcps models move new redo rename
  review sessions share skills status themes thinking timeline timestamps undo unshare variants`.split(/\s+/);

export const install: InstallPlaces = {
  home,
  instructions(disk, host, folder) {
    const folders = foldersOfRepository(folder);
    // The first name that any of the folders holds is the one that is read in all of them.
    const found = NAMES.map((name) => folders.flatMap((each) => firstPresent(disk, [join(each, name)])));
    const files = [
      ...firstPresent(disk, globalFiles(host)),
      ...(found.find((each) => each.length > 0) ?? []),
      ...listedFiles(disk, host, folders),
    ];
    return [{ files: [...new Set(files)], repeatsLinks: true }];
  },
  rules: (_, host, project) => (project ? namesIn(project, NAMES) : globalFiles(host)).map((file) => ({ file })),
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
};

function home(host: Host): string {
  return join(host.env.XDG_CONFIG_HOME || join(host.home, '.config'), 'opencode');
}

function folderOf(host: Host, project: string | null): string {
  return project ? join(project, '.opencode') : home(host);
}

function globalFiles(host: Host): string[] {
  return [join(home(host), 'AGENTS.md'), join(host.home, '.claude', 'CLAUDE.md')];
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
