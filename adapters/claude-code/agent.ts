import { join } from 'node:path';
import type { Agent, Disk, Reading } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { isInside } from '../../src/read/project/paths.js';
import { findRepository } from '../../src/read/project/repository.js';
import { commonDialect, groupedEntry, SESSION_EVENTS } from '../hook.js';
import { foldersDownTo, namesIn, textsOf } from '../places.js';
import { claudeHome, source } from './source.js';

const OWN_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];
const LOCAL_FILE = 'CLAUDE.local.md';
const FALLBACK_FILES = ['AGENTS.md', '.claude/AGENTS.md'];

/** Its commands and bundled skills, as of 2.1.358. A skill of the same name takes their place. */
const BUILT_IN =
  `add-dir agents auto-mode-setup autocompact batch branch btw bug claude-api clear code-review color compact
  config context copy cost dataviz debug deep-research diff doctor effort exit export fast feedback
  fewer-permission-prompts focus fork goal heapdump help hooks ide init insights install-github-app keybindings
  list-agents login logout loop mcp memory model output-style permissions plan plugin plugin-authoring quit recap
  release-notes reload-plugins reload-skills rename resume review rewind run run-skill-generator sandbox schedule
  security-review settings simplify skills stats status statusline tasks team-onboarding terminal-setup theme
  update-config upgrade usage verify vim workflow-authoring`.split(/\s+/);

const matcher = 'Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit';

export const claudeCode: Agent = {
  name: source.name,
  title: 'Claude Code',
  source,
  install: {
    home: claudeHome,
    instructions,
    rules(disk, host, project) {
      const files = project ? namesIn(project, OWN_FILES) : [join(claudeHome(host), 'CLAUDE.md')];
      const file = files.find((each) => disk.read(each) !== null) ?? (files[0] as string);
      return [{ file }, { folder: join(folderOf(host, project), 'rules'), extension: '.md' }];
    },
    skills: (host, project) => [join(folderOf(host, project), 'skills')],
    escapesArguments: true,
    commands: (host, project) => ({
      folder: join(folderOf(host, project), 'commands'),
      format: 'md',
      takesArguments: true,
    }),
    builtIn: { skill: BUILT_IN, command: BUILT_IN },
    memory: (_, host, project) =>
      project && join(claudeHome(host), 'projects', project.replace(/[^a-zA-Z0-9]/g, '-'), 'memory'),
  },
  connector: {
    dialect: commonDialect,
    skills: (host) => join(claudeHome(host), 'skills'),
    hooks: {
      file: (host) => join(claudeHome(host), 'settings.json'),
      events: [
        ...SESSION_EVENTS,
        { name: 'PreToolUse', matcher, tool: 'before' },
        { name: 'PostToolUse', matcher, tool: 'after' },
        { name: 'PostToolUseFailure', tool: 'after' },
      ],
      entry: groupedEntry(),
      refuses: ['comment', 'trailing comma'],
      offSwitch: (settings) => (settings.disableAllHooks === true ? '"disableAllHooks": true' : null),
    },
    notice: 'It takes effect in the next session.',
  },
};

function folderOf(host: Host, project: string | null): string {
  return project ? join(project, '.claude') : claudeHome(host);
}

function instructions(disk: Disk, host: Host, folder: string | null): Reading[] {
  const home = claudeHome(host);
  const global = [join(home, 'CLAUDE.md'), ...disk.list(join(home, 'rules'), '.md')];
  const repository = folder ? findRepository(folder) : null;
  // From a worktree inside its main checkout, it skips that checkout's copy of the shared files.
  const isSkipped = (each: string): boolean =>
    repository !== null && isInside(each, repository.mainRoot) && !isInside(each, repository.root);
  const filesNamed = (names: string[], withRules: boolean): string[] =>
    foldersDownTo(folder)
      .flatMap((each) => [
        ...(isSkipped(each) ? [] : namesIn(each, names)),
        ...(isSkipped(each) || !withRules ? [] : disk.list(join(each, '.claude', 'rules'), '.md')),
        join(each, LOCAL_FILE),
      ])
      .filter((file) => !global.includes(file));

  const settings = [
    join(home, 'settings.json'),
    ...(folder ? namesIn(join(repository?.root ?? folder, '.claude'), ['settings.json', 'settings.local.json']) : []),
  ];
  const excluded = settings.flatMap((file) => textsOf(disk.json(file).claudeMdExcludes));
  // AGENTS.md is read only while no CLAUDE.md, here or above, holds anything.
  const hasOwn = filesNamed(OWN_FILES, false).some((file) => disk.read(file)?.trim());
  const files = [...global, ...filesNamed(hasOwn ? OWN_FILES : FALLBACK_FILES, true)];
  return [{ files: files.filter((file) => !disk.matches(file, excluded)), importDepth: 4 }];
}
