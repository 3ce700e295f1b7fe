import { join } from 'node:path';
import type { Agent } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { readText } from '../../src/core/system/files.js';
import { groupedEntry, SESSION_EVENTS } from '../hook.js';
import { firstPresent, foldersOfRepository, namesIn, sharedSkills } from '../places.js';
import { codexDialect } from './hook.js';
import { codexHome, source } from './source.js';

const OVERRIDE = 'AGENTS.override.md';
const DEFAULT_MAX_BYTES = 32_768;

/** The skills that come with 0.177.3. Its slash commands are typed differently, and cannot clash. */
const BUILT_IN = `create-statusline imagegen match-settings-to-the-task openai-docs review-agent skill-creator
  skill-installer`.split(/\s+/);

/** "Edit|Write" selects apply_patch. */
const matcher = 'Bash|Edit|Write';
const HOOKS_OFF = /^\s*(?:features\.|\[features\][^[]*?^\s*)hooks\s*=\s*false/m;
const TRUST =
  'Codex runs a hook only once you trust it. Start "codex", and answer "Hooks need review". Until then it skips the new hooks without a word.';

export const codex: Agent = {
  name: source.name,
  title: 'Codex',
  source,
  install: {
    home: codexHome,
    instructions(disk, host, folder) {
      const global = namesIn(codexHome(host), [OVERRIDE, 'AGENTS.md']).filter((file) => disk.read(file)?.trim());
      const { fallbacks, maxBytes } = settingsOf(host);
      const files = foldersOfRepository(folder).flatMap((each) =>
        firstPresent(disk, namesIn(each, [OVERRIDE, 'AGENTS.md', ...fallbacks])),
      );
      return [{ files: global.slice(0, 1) }, { files, maxBytes, readsLinksTwice: true }];
    },
    // A new AGENTS.md would hide a CLAUDE.md from some agents. The override file hides nothing, as only Codex reads it.
    rules(_, host, project) {
      const names = ['AGENTS.md', ...(project ? settingsOf(host).fallbacks : []), OVERRIDE];
      return namesIn(project ?? codexHome(host), names).map((file) => ({ file }));
    },
    skills: (host, project) => [sharedSkills(host, project), ownSkills(host, project)],
    // Not the shared folder of skills, in which other agents would offer it to their models.
    commands: (host, project) => ({ folder: ownSkills(host, project), format: 'skill' }),
    builtIn: { skill: BUILT_IN, command: BUILT_IN },
    memory: (_, host, project) => (project ? null : join(codexHome(host), 'memories')),
  },
  connector: {
    dialect: codexDialect,
    skills: (host) => join(codexHome(host), 'skills'),
    hooks: {
      file: (host) => join(codexHome(host), 'hooks.json'),
      events: [
        ...SESSION_EVENTS,
        { name: 'PreToolUse', matcher, tool: 'before' },
        { name: 'PostToolUse', matcher, tool: 'after' },
      ],
      entry: groupedEntry(),
      refuses: ['comment', 'trailing comma', 'byte order mark'],
      offSwitch: (_, host) => (HOOKS_OFF.test(configOf(host)) ? 'features.hooks = false in config.toml' : null),
      trust: {
        isGiven: (host, event) =>
          configOf(host).includes(`hooks.json:${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:`),
        advice: TRUST,
      },
    },
    notice: TRUST,
  },
};

function ownSkills(host: Host, project: string | null): string {
  return join(project ? join(project, '.codex') : codexHome(host), 'skills');
}

/** Both are top-level keys of config.toml, and so stand before its first table. */
function settingsOf(host: Host): { fallbacks: string[]; maxBytes: number } {
  const [top = ''] = configOf(host)
    .replace(/#.*/g, '')
    .split(/^\s*\[/m);
  const list = /^\s*project_doc_fallback_filenames\s*=\s*\[([^\]]*)/m.exec(top)?.[1] ?? '';
  const limit = /^\s*project_doc_max_bytes\s*=\s*([\d_]+)/m.exec(top)?.[1];
  return {
    fallbacks: [...list.matchAll(/["']([^"']+)["']/g)].map(([, name]) => name as string),
    maxBytes: limit ? Number(limit.replaceAll('_', '')) : DEFAULT_MAX_BYTES,
  };
}

function configOf(host: Host): string {
  return readText(join(codexHome(host), 'config.toml'));
}
