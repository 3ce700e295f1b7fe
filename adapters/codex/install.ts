import { join } from 'node:path';
import type { Disk, InstallPlaces } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { firstPresent, foldersOfRepository, namesIn, sharedSkills } from '../places.js';
import { codexHome } from './home.js';

const OVERRIDE = 'AGENTS.override.md';
const DEFAULT_MAX_BYTES = 32_768;

/** The skills that come with 0.177.3. Its slash commands are typed differently, and cannot clash. */
const BUILT_IN = [
  'create-statusline',
  'imagegen',
  'match-settings-to-the-task',
  'openai-docs',
  'review-agent',
  'skill-creator',
  'skill-installer',
];

export const install: InstallPlaces = {
  home: codexHome,
  instructions(disk, host, folder) {
    const global = namesIn(codexHome(host), [OVERRIDE, 'AGENTS.md']).filter((file) => disk.read(file)?.trim());
    const { fallbacks, maxBytes } = settingsOf(disk, host);
    const files = foldersOfRepository(folder).flatMap((each) =>
      firstPresent(disk, namesIn(each, [OVERRIDE, 'AGENTS.md', ...fallbacks])),
    );
    return [{ files: global.slice(0, 1) }, { files, maxBytes, repeatsLinks: true }];
  },
  // A new AGENTS.md would hide a CLAUDE.md from some agents. The override file hides nothing, as only Codex reads it.
  rules(disk, host, project) {
    const names = ['AGENTS.md', ...(project ? settingsOf(disk, host).fallbacks : []), OVERRIDE];
    return namesIn(project ?? codexHome(host), names).map((file) => ({ file }));
  },
  skills: (host, project) => [sharedSkills(host, project), ownSkills(host, project)],
  // Not the shared folder of skills, in which other agents would offer it to their models.
  commands: (host, project) => ({ folder: ownSkills(host, project), format: 'skill' }),
  builtIn: { skill: BUILT_IN, command: BUILT_IN },
  memory: (_, host, project) => (project ? null : join(codexHome(host), 'memories')),
};

function ownSkills(host: Host, project: string | null): string {
  return join(project ? join(project, '.codex') : codexHome(host), 'skills');
}

/** Both are top-level keys of config.toml, and so stand before its first table. */
function settingsOf(disk: Disk, host: Host): { fallbacks: string[]; maxBytes: number } {
  const [top = ''] = (disk.read(join(codexHome(host), 'config.toml')) ?? '').replace(/#.*/g, '').split(/^\s*\[/m);
  const list = /^\s*project_doc_fallback_filenames\s*=\s*\[([^\]]*)/m.exec(top)?.[1] ?? '';
  const limit = /^\s*project_doc_max_bytes\s*=\s*([\d_]+)/m.exec(top)?.[1];
  return {
    fallbacks: [...list.matchAll(/["']([^"']+)["']/g)].map(([, name]) => name as string),
    maxBytes: limit ? Number(limit.replaceAll('_', '')) : DEFAULT_MAX_BYTES,
  };
}
