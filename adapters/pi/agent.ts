import { join } from 'node:path';
import type { Agent } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { extensionDialect } from '../hook.js';
import { firstPresent, foldersDownTo, namesIn, sharedSkills } from '../places.js';
import { source } from './source.js';

const NAMES = ['AGENTS.md', 'AGENTS.MD', 'CLAUDE.md', 'CLAUDE.MD'];

/** As of 0.73.1. A skill is typed as /skill:name, and cannot clash. */
const BUILT_IN = `changelog clone compact copy export fork hotkeys import login logout model name new quit reload resume
  scoped-models session settings share tree`.split(/\s+/);

export const pi: Agent = {
  name: 'pi',
  title: 'Pi',
  source,
  install: {
    home,
    instructions: (disk, host, folder) => [
      {
        files: [home(host), ...foldersDownTo(folder)].flatMap((each) => firstPresent(disk, namesIn(each, NAMES))),
        readsLinksTwice: true,
      },
    ],
    rules: (_, host, project) => namesIn(project ?? home(host), NAMES).map((file) => ({ file })),
    skills: (host, project) => [join(folderOf(host, project), 'skills'), sharedSkills(host, project)],
    commands: (host, project) => ({
      folder: join(folderOf(host, project), 'prompts'),
      format: 'md',
      takesArguments: true,
      expands: /\$(?:\d|@|\{@:)/,
    }),
    builtIn: { command: BUILT_IN },
  },
  connector: {
    dialect: extensionDialect,
    skills: (host) => join(home(host), 'skills'),
    extension: { file: (host) => join(home(host), 'extensions', 'skillmine.js'), template: 'pi.js' },
    notice: 'It takes effect in the next session, or after /reload.',
  },
};

function home(host: Host): string {
  return host.env.PI_CODING_AGENT_DIR || join(host.home, '.pi', 'agent');
}

function folderOf(host: Host, project: string | null): string {
  return project ? join(project, '.pi') : home(host);
}
