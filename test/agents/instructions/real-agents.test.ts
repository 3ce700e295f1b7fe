// Opt-in: what reaches the scripted model of each real CLI. See docs/agents.md.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agents } from '../../../adapters/index.js';
import { TrialDisk } from '../../../src/agents/instructions/disk.js';
import { loadedBy } from '../../../src/agents/instructions/loaded.js';
import { loadConfig } from '../../../src/config/load.js';
import { pathsFor } from '../../../src/config/paths.js';
import { addLesson } from '../../../src/lessons/review/install.js';
import { withStore } from '../../../src/store/open.js';
import { agentOf } from '../../hooks/real-clients.js';
import { createRepository, git } from '../../support/git.js';
import { createSandbox, realCliDirs } from '../../support/real-cli.js';
import { writeFile } from '../../support/scratch.js';

const URL = 'http://127.0.0.1:8787';
const GEMINI = ['GEMINI_API_KEY=made-up', `GOOGLE_GEMINI_BASE_URL=${URL}`, 'GEMINI_CLI_TRUST_WORKSPACE=true'];
const OPENCODE = ['OPENCODE_DISABLE_MODELS_FETCH=1', 'OPENCODE_DISABLE_AUTOUPDATE=1', 'npm_config_offline=true'];

/** For each agent: its program, how a prompt is sent, and how a command is started. */
const CLIS = {
  claude_code: { program: 'claude', ask: (prompt) => ['claude', '-p', prompt] },
  codex: {
    program: 'codex',
    ask: (prompt) => ['codex', 'exec', '--dangerously-bypass-hook-trust', prompt],
    prefix: '$',
  },
  pi: { program: 'pi', ask: (prompt) => ['pi', '--offline', '--model', 'mock/m', '-p', prompt] },
  gemini: { program: 'gemini', ask: (prompt) => [...GEMINI, 'gemini', '-m', 'gemini-2.5-flash', '-p', prompt] },
  opencode: {
    program: 'opencode',
    ask: (prompt) => [...OPENCODE, 'opencode', 'run', '--dir', '.', ...prompt.replace(/^\//, '--command ').split(' ')],
  },
  opencode2: { program: 'opencode2', ask: (prompt) => [...OPENCODE, 'opencode2', 'run', '--standalone', prompt] },
};
const SETTINGS = {
  '.pi/agent/models.json': {
    providers: { mock: { baseUrl: `${URL}/v1`, api: 'openai-completions', apiKey: 'made-up', models: [{ id: 'm' }] } },
  },
  '.gemini/settings.json': {
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
  },
  '.config/opencode/opencode.json': {
    model: 'mock/m',
    provider: {
      mock: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${URL}/v1`, apiKey: 'made-up' },
        models: { m: {} },
      },
    },
  },
};
const LAYOUTS = {
  nothing: {},
  'AGENTS.md': { 'AGENTS.md': 'MARK_a' },
  'CLAUDE.md': { 'CLAUDE.md': 'MARK_c' },
  imports: { 'AGENTS.md': 'MARK_a', 'CLAUDE.md': '@AGENTS.md\r\nMARK_c', 'GEMINI.md': '@./AGENTS.md' },
  links: { 'AGENTS.md': 'MARK_a', 'CLAUDE.md': '->AGENTS.md' },
  'files above': { '../AGENTS.md': 'MARK_up', '../home/.claude/CLAUDE.md': 'MARK_home' },
};

const marksIn = (text) => (text.match(/MARK_[a-z]+/g) ?? []).sort();

function setUp(name, files = {}) {
  const sandbox = createSandbox(realCliDirs.find((folder) => existsSync(join(folder, CLIS[name].program))));
  const project = createRepository(join(realpathSync(sandbox.root), 'shop'));
  for (const [path, json] of Object.entries(SETTINGS)) writeFile(join(sandbox.home, path), JSON.stringify(json));
  for (const [path, text] of Object.entries(files))
    if (text.startsWith('->')) symlinkSync(text.slice(2), join(project, path));
    else writeFile(join(project, path), text);
  const host = { home: sandbox.home, env: {}, now: Date.now };
  const paths = pathsFor(host);
  const targets = [...new Set(Object.keys(CLIS).map(agentOf))];
  const workspace = {
    host,
    paths,
    agents,
    config: loadConfig(host, paths, { install_targets: targets }),
  };
  const agent = agents.find((each) => each.name === agentOf(name));
  return {
    add: (edits, form, scope) =>
      withStore(workspace, (store) => addLesson(store, workspace, project, { edits, form, scope })),
    connect: () =>
      execFileSync(process.execPath, [resolve('dist/cli.js'), 'connect', agentOf(name)], {
        env: { HOME: sandbox.home },
      }),
    project,
    predict: () => marksIn(JSON.stringify(loadedBy(new TrialDisk(), host, agent, project))),
    /** The largest request: the others only ask for a title. */
    async send(prompt, cwd = project) {
      const log = join(sandbox.root, 'requests.jsonl');
      writeFile(log, '');
      await sandbox.run(['env', '-C', cwd, ...CLIS[name].ask(prompt)]);
      return readFileSync(log, 'utf8')
        .split('\n')
        .sort((a, b) => b.length - a.length)[0];
    },
  };
}

describe.each(Object.keys(CLIS))('%s', { timeout: 200_000 }, (name) => {
  const real = test.runIf(realCliDirs.some((folder) => existsSync(join(folder, CLIS[name].program))));
  // OpenCode 2 starts no command from its command line.
  const realCommand = name === 'opencode2' ? test.skip : real;

  real.each(Object.keys(LAYOUTS))('with %s, each rule arrives once beside all that arrived before', async (layout) => {
    const cli = setUp(name, LAYOUTS[layout]);
    const before = marksIn(await cli.send('hello'));
    expect(cli.predict()).toEqual(before);
    // OpenCode 2 reads only an AGENTS.md, which would hide the CLAUDE.md from other agents.
    if (name === 'opencode2' && layout === 'CLAUDE.md')
      return expect(cli.add({ name: 'one', body: 'Say it.' }, 'rule', 'project')).rejects.toThrow('no safe place');
    await cli.add({ name: 'one', body: 'Say MARK_project.\n\n<!-- MARK_comment -->' }, 'rule', 'project');
    await cli.add({ name: 'two', body: 'Say MARK_global.' }, 'rule', 'global');
    expect(marksIn(await cli.send('hello'))).toEqual([...before, 'MARK_project', 'MARK_comment', 'MARK_global'].sort());
  });

  realCommand.each(['global', 'project', 'private'])(
    'a %s command runs by name with its text intact, and only then',
    async (scope) => {
      const cli = setUp(name, { 'notes.md': 'MARK_secret' });
      const body = "Do MARK_steps, and see @notes.md\n\n```sh\nawk '{print $1}' x && npm i @types/node\n```";
      await cli.add({ name: 'ship-it', description: 'MARK_listed', body }, 'command', scope);
      await cli.add({ name: 'a-skill', body: 'Other.' }, 'skill', scope);
      const idle = await cli.send('hello');
      expect([marksIn(idle), idle.includes('a-skill')]).toEqual([[], true]);
      // Pi cannot escape a $1, so it has this command as a hidden skill.
      const sent = await cli.send(
        `${CLIS[name].prefix ?? (name === 'pi' ? '/skill:' : '/')}ship-it first MARK_argument`,
      );
      expect(sent).toContain("awk '{print $1}' x && npm i @types/node");
      expect(marksIn(sent)).toEqual(expect.arrayContaining(['MARK_steps', 'MARK_argument']));
      expect(sent).not.toContain('MARK_secret');
    },
  );

  real('a private rule arrives once, in the clone and in its worktree', async () => {
    const cli = setUp(name, { 'AGENTS.md': 'Team' });
    // The wrapper writes Codex's config on its first run, and OpenCode 2 is known by what its first run leaves.
    if (name === 'codex' || name === 'opencode2') await cli.send('hello');
    cli.connect();
    await cli.add({ name: 'mine', body: 'Say MARK_private.' }, 'rule', 'private');
    expect(git(cli.project, 'status', '--porcelain')).toBe('?? AGENTS.md\n');
    const worktree = join(cli.project, '.claude/worktrees/fix');
    git(cli.project, 'worktree', 'add', worktree);
    for (const cwd of [cli.project, worktree]) expect(marksIn(await cli.send('hello', cwd))).toEqual(['MARK_private']);
  });

  realCommand('a plain command runs by name', async () => {
    const cli = setUp(name);
    await cli.add({ name: 'ship-it', body: 'Do MARK_steps.' }, 'command', 'global');
    const sent = await cli.send(`${CLIS[name].prefix ?? '/'}ship-it MARK_argument`);
    expect([...new Set(marksIn(sent))]).toEqual(['MARK_argument', 'MARK_steps']);
  });
});
