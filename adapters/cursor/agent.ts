import { join } from 'node:path';
import type { Agent } from '../../src/core/agent.js';
import { HOOK_TIMEOUT_SECONDS } from '../../src/core/connector.js';
import type { Host } from '../../src/core/host.js';
import { foldersOfRepository, namesIn, sharedSkills } from '../places.js';
import { cursorDialect } from './hook.js';
import { source } from './source.js';

export const cursor: Agent = {
  name: 'cursor',
  title: 'Cursor',
  source,
  // Its global rules are kept in its settings, and in no file.
  install: {
    home,
    instructions: (disk, _, folder) => [
      {
        files: foldersOfRepository(folder).flatMap((each) => [
          ...namesIn(each, ['AGENTS.md', '.cursorrules']),
          ...disk.list(join(each, '.cursor', 'rules'), '.mdc'),
        ]),
      },
    ],
    rules: (_disk, _host, project) =>
      project
        ? [{ folder: join(project, '.cursor', 'rules'), extension: '.mdc', frontMatter: 'alwaysApply: true' }]
        : [],
    skills: (host, project) => [join(project ?? host.home, '.cursor', 'skills'), sharedSkills(host, project)],
    commands: (host, project) => ({ folder: join(project ?? host.home, '.cursor', 'skills'), format: 'skill' }),
  },
  connector: {
    dialect: cursorDialect,
    skills: (host) => join(home(host), 'skills'),
    hooks: {
      file: (host) => join(home(host), 'hooks.json'),
      events: [
        ...['sessionStart', 'beforeSubmitPrompt', 'afterAgentResponse', 'stop', 'preCompact'].map((name) => ({ name })),
        { name: 'beforeShellExecution', tool: 'before' },
        { name: 'preToolUse', matcher: 'Write|Delete', tool: 'before' },
        { name: 'postToolUse', matcher: 'Shell|Write|Delete', tool: 'after' },
        { name: 'postToolUseFailure', matcher: 'Shell', tool: 'after' },
        { name: 'afterFileEdit', tool: 'after' },
      ],
      entry: (command, { matcher }) => ({ command, ...(matcher && { matcher }), timeout: HOOK_TIMEOUT_SECONDS }),
      required: { version: 1 },
    },
    notice: 'Cursor does not document adding context to a prompt, so it may ignore recalled lessons.',
  },
};

function home(host: Host): string {
  return join(host.home, '.cursor');
}
