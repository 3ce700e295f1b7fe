// Opt-in: the real Pi, Gemini CLI, OpenCode and Copilot CLI write the transcripts. See docs/agents.md.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { createSandbox, realCliDirs } from '../support/real-cli.js';
import { writeFile } from '../support/scratch.js';
import { fixesIn } from '../support/sources.js';

const MODEL_URL = 'http://127.0.0.1:8787';
const REQUEST = 'Run the cart tests and count quantity.';
const CORRECTION = 'No, we write "quantity" here, not qty.';
const FORKED = 'Try it with a loop in this fork.';
const INJECTED = '<skillmine-context>Prefer yarn.</skillmine-context>';
const TIMEOUT = 400_000;

const folderOf = (program) => realCliDirs.find((folder) => existsSync(join(folder, program)));

/** A sandbox with a small project and a skill, and a machine that reads what the client leaves in it. */
function setUp(program, env) {
  const sandbox = createSandbox(folderOf(program));
  const project = join(realpathSync(sandbox.root), 'the shop');
  writeFile(join(project, 'cart.test.mjs'), 'if (!process.env.SHOP_ENV) throw new Error("SHOP_ENV must be set");');
  writeFile(join(project, 'cart.mjs'), 'export const field = "price";\n');
  const skill = writeFile(
    join(sandbox.home, '.agents/skills/shop-tests/SKILL.md'),
    '---\nname: shop-tests\ndescription: Use when testing the shop.\n---\nSet SHOP_ENV.\n',
  );
  const machine = createMachine({ max_calls_per_run: 0 });
  const variables = env(sandbox.root);
  Object.assign(machine.env, variables);
  const prefix = ['env', '-C', project, ...Object.entries(variables).map((entry) => entry.join('='))];
  const run = (args, replies = [], name = program) => sandbox.run([...prefix, name, ...args], { replies });
  return { ...sandbox, project, skill, machine, variables, run };
}

function setUpOpenCode(program) {
  const client = setUp(program, (root) => ({
    XDG_DATA_HOME: join(root, 'data'),
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
  }));
  const options = { baseURL: `${MODEL_URL}/v1`, apiKey: 'made-up' };
  const mock = { npm: '@ai-sdk/openai-compatible', options, models: { m: {} } };
  const config = { provider: { mock }, model: 'mock/m' };
  writeFile(join(client.home, '.config/opencode/opencode.json'), JSON.stringify(config));
  return client;
}

const work = (shell, ...others) =>
  [
    { name: shell, input: { command: 'node cart.test.mjs' } },
    { name: shell, input: { command: 'SHOP_ENV=test node cart.test.mjs' } },
    ...others,
  ].map((tool) => ({ whenAnywhere: `"${shell}"`, tools: [tool] }));

async function expectRead({ machine, project }, agent, words) {
  expect((await machine.pass()).problems).toEqual([]);
  const moments = machine.moments();
  const lines = moments.filter(({ kind }) => kind === 'said').flatMap((moment) => moment.lines);
  const said = lines.filter(([role]) => role === 'user' || role === 'script').map(([, text]) => text);
  expect(said.sort()).toEqual(words.sort());
  expect(fixesIn(machine).join()).toContain('SHOP_ENV=test');
  for (const moment of moments) expect(moment).toMatchObject({ agent, origin: 'local', project_path: project });
  const task = machine.query('SELECT * FROM tasks').find(({ request }) => request === REQUEST);
  expect(task).toMatchObject({ files: '["cart.mjs"]', skills: '["shop-tests"]' });
  expect(machine.stored()).not.toContain('Prefer yarn');
}

async function expectResumeAndFork(client, opencode, replies) {
  await opencode(['--title', 'Cart', REQUEST], replies);
  await client.machine.pass();
  await opencode(['-c', CORRECTION]);
  await opencode(['-c', '--fork', FORKED]);
  await expectRead(client, 'opencode', [CORRECTION, FORKED]);
  expect(client.machine.said()).not.toContain(REQUEST);
}

describe('what the real client writes is read', () => {
  test.runIf(folderOf('pi'))('Pi, with a resume and a fork', { timeout: TIMEOUT }, async () => {
    const client = setUp('pi', (root) => ({ PI_CODING_AGENT_DIR: join(root, 'pi') }));
    const home = client.variables.PI_CODING_AGENT_DIR;
    const mock = { baseUrl: `${MODEL_URL}/v1`, api: 'openai-completions', apiKey: 'made-up', models: [{ id: 'm' }] };
    writeFile(join(home, 'models.json'), JSON.stringify({ providers: { mock } }));
    const pi = (args, replies = []) => client.run(['--offline', '--model', 'mock/m', '-p', ...args], replies);
    const edit = { name: 'edit', input: { path: 'cart.mjs', edits: [{ oldText: 'price', newText: 'qty' }] } };
    await pi([REQUEST], work('bash', edit, { name: 'read', input: { path: client.skill } }));
    await client.machine.pass();
    await pi(['-c', '@cart.mjs', `${CORRECTION}\n${INJECTED}`]);
    const [file] = readdirSync(join(home, 'sessions'), { recursive: true }).filter((name) => name.endsWith('.jsonl'));
    await pi(['--fork', join(home, 'sessions', file), `/skill:shop-tests ${FORKED}`]);
    await expectRead(client, 'pi', [REQUEST, CORRECTION, FORKED]);
  });

  test.runIf(folderOf('gemini'))('Gemini CLI, with a resume', { timeout: TIMEOUT }, async () => {
    const client = setUp('gemini', (root) => ({
      GEMINI_CLI_HOME: join(root, 'gemini'),
      GEMINI_API_KEY: 'made-up',
      GOOGLE_GEMINI_BASE_URL: MODEL_URL,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }));
    const home = join(client.variables.GEMINI_CLI_HOME, '.gemini');
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
    };
    writeFile(join(home, 'settings.json'), JSON.stringify(settings));
    writeFile(join(home, 'skills/shop-tests/SKILL.md'), '---\nname: shop-tests\ndescription: Tests.\n---\nTest.\n');
    const gemini = (args, replies = []) => client.run(['--yolo', '-m', 'gemini-2.5-flash', ...args], replies);
    const input = { file_path: 'cart.mjs', instruction: 'Count', old_string: 'price', new_string: 'qty' };
    const skill = { name: 'activate_skill', input: { name: 'shop-tests' } };
    await gemini(['-p', REQUEST], work('run_shell_command', { name: 'replace', input }, skill));
    await client.machine.pass();
    await gemini(['--resume', 'latest', '-p', `${CORRECTION} See @cart.mjs`]);
    await expectRead(client, 'gemini', [REQUEST, `${CORRECTION} See @cart.mjs`]);
  });

  test.runIf(folderOf('opencode'))('OpenCode, with a subagent, a resume and a fork', { timeout: TIMEOUT }, async () => {
    const client = setUpOpenCode('opencode');
    const opencode = (args, replies = []) => client.run(['run', '--dir', client.project, ...args], replies);
    const filePath = join(client.project, 'cart.mjs');
    const replies = work(
      'bash',
      { name: 'edit', input: { filePath, oldString: 'price', newString: 'qty' } },
      { name: 'skill', input: { name: 'shop-tests' } },
      { name: 'task', input: { description: 'Callers', prompt: 'List every caller.', subagent_type: 'general' } },
    );
    await expectResumeAndFork(client, opencode, replies);
  });

  test.runIf(folderOf('opencode2'))(
    'OpenCode 2, with a subagent, a resume and a fork',
    { timeout: TIMEOUT },
    async () => {
      const client = setUpOpenCode('opencode2');
      const opencode = (args, replies = []) => client.run(['run', '--standalone', ...args], replies);
      const replies = work(
        'shell',
        { name: 'edit', input: { path: 'cart.mjs', oldString: 'price', newString: 'qty' } },
        { name: 'skill', input: { id: 'shop-tests' } },
        { name: 'subagent', input: { description: 'Callers', prompt: 'List every caller.', agent: 'general' } },
      );
      await expectResumeAndFork(client, opencode, replies);
    },
  );

  const hasBoth = folderOf('opencode') && folderOf('opencode') === folderOf('opencode2');
  test.runIf(hasBoth)('A session that OpenCode 1 began and OpenCode 2 took over', { timeout: TIMEOUT }, async () => {
    const client = setUpOpenCode('opencode');
    const edit = {
      name: 'edit',
      input: { filePath: join(client.project, 'cart.mjs'), oldString: 'price', newString: 'qty' },
    };
    const replies = work('bash', edit, { name: 'skill', input: { name: 'shop-tests' } });
    await client.run(['run', '--dir', client.project, '--title', 'Cart', REQUEST], replies);
    await client.machine.pass();
    await client.run(['run', '--standalone', '-c', CORRECTION], [], 'opencode2');
    await client.run(['run', '--standalone', '-c', '--fork', FORKED], [], 'opencode2');
    await expectRead(client, 'opencode', [CORRECTION, FORKED]);
    expect(fixesIn(client.machine)).toHaveLength(1);
  });

  test.runIf(folderOf('copilot'))('Copilot CLI, with a subagent and a resume', { timeout: TIMEOUT }, async () => {
    const client = setUp('copilot', (root) => ({
      COPILOT_HOME: join(root, 'copilot'),
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
      COPILOT_MODEL: 'm',
    }));
    const task = {
      agent_type: 'general-purpose',
      name: 'callers',
      description: 'Callers',
      prompt: 'List every caller.',
    };
    const replies = work(
      'bash',
      { name: 'edit', input: { path: join(client.project, 'cart.mjs'), old_str: 'price', new_str: 'qty' } },
      { name: 'skill', input: { skill: 'shop-tests' } },
      { name: 'task', input: task },
    );
    for (const { tools } of replies) tools[0].input.description ??= 'Work';
    await client.run(['--allow-all-tools', '-p', REQUEST], replies);
    await client.machine.pass();
    await client.run(['--allow-all-tools', '--continue', '-p', CORRECTION]);
    await expectRead(client, 'copilot', [CORRECTION]);
    expect(client.machine.said()).toEqual([CORRECTION]);
  });
});
