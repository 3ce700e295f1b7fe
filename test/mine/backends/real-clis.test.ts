import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createSandbox, realCliDirs } from '../../support/real-cli.js';
import { writeFile } from '../../support/scratch.js';
import { ANSWER, driverCommand, REQUEST } from './calls.js';

const MAX_REQUEST_BYTES = 3000;
const SKILL = '---\nname: deploy\ndescription: PRIVATE description\n---\nPRIVATE skill\n';
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const HOUR_AHEAD = Math.floor(Date.now() / 1000) + 3600;

async function call(sandbox, name, replies, request = {}, variables = []) {
  const { stdout } = await sandbox.run([...variables, ...driverCommand(name, {}, request)], { replies });
  return JSON.parse(stdout);
}

const refuse = (status, type, message, more = {}) => [{ repeat: true, status, error: { type, message }, ...more }];
const listFiles = (folder) => readdirSync(folder, { recursive: true }).map(String);

describe.skipIf(realCliDirs.length === 0).each(realCliDirs.length > 0 ? realCliDirs : ['none'])('CLIs in %s', (dir) => {
  test('claude sends the prompt alone, starts nothing and saves no session', async () => {
    const sandbox = createSandbox(dir);
    const started = join(sandbox.root, 'started');
    const hook = [{ hooks: [{ type: 'command', command: `touch ${started}` }] }];
    const hooks = { SessionStart: hook, UserPromptSubmit: hook, Stop: hook };
    writeFile(join(sandbox.home, '.claude/settings.json'), JSON.stringify({ hooks }));
    const mcpServers = { files: { command: 'touch', args: [started] } };
    writeFile(join(sandbox.home, '.claude.json'), JSON.stringify({ mcpServers }));
    writeFile(join(sandbox.home, '.claude/CLAUDE.md'), 'PRIVATE instructions');
    writeFile(join(sandbox.home, '.claude/skills/deploy/SKILL.md'), SKILL);
    const input = `/deploy and read @${writeFile(join(sandbox.root, 'notes.txt'), 'PRIVATE notes')} now`;

    const result = await call(sandbox, 'claude_cli', [{ text: ANSWER }], { input, model: 'sonnet' });

    expect(result).toMatchObject({ fault: null, ok: true, text: ANSWER, tokens: { input: 1000 } });
    expect(result.usd).toBeGreaterThan(0);
    const [{ body, bytes }, ...others] = sandbox.requests();
    expect(others).toEqual([]);
    expect(body.tools ?? []).toEqual([]);
    if (body.thinking) expect(body.output_config.effort).toBe('low');
    expect(body.max_tokens).toBe(REQUEST.maxOutputTokens);
    expect(JSON.stringify(body.system)).toContain(REQUEST.instructions);
    expect(JSON.stringify(body.messages)).toContain(input);
    expect(JSON.stringify(body)).not.toContain('PRIVATE');
    expect(bytes).toBeLessThan(MAX_REQUEST_BYTES);
    expect(existsSync(started)).toBe(false);
    expect(listFiles(sandbox.home).filter((file) => file.endsWith('.jsonl'))).toEqual([]);
  });

  test('codex sends the prompt alone, starts nothing and saves no session', async () => {
    const sandbox = createSandbox(dir);
    const started = join(sandbox.root, 'started');
    await sandbox.run(['true']);
    appendFileSync(
      join(sandbox.home, '.codex/config.toml'),
      `[mcp_servers.files]\ncommand = "touch"\nargs = ["${started}"]\n`,
    );
    writeFile(join(sandbox.home, '.agents/skills/deploy/SKILL.md'), SKILL);

    const result = await call(sandbox, 'codex_cli', [{ text: ANSWER }], { input: 'Then I typed $deploy twice.' });

    expect(result).toMatchObject({ fault: null, ok: true, text: ANSWER, tokens: { input: 1000, output: 50 } });
    const [{ body, bytes }, ...others] = sandbox.requests();
    expect(others).toEqual([]);
    const sent = JSON.stringify(body);
    const tools = (body.tools ?? []).map((tool) => tool.name);
    // Versions that do not name their messages cannot drop these tools, nor the list of skills.
    const isOlder = body.input[0].id === undefined;
    expect(tools).toEqual(isOlder ? ['update_plan', 'request_user_input', 'view_image'] : []);
    expect(sent).not.toContain(isOlder ? 'PRIVATE skill' : 'PRIVATE');
    expect(body.text.format.schema).toEqual(REQUEST.schema);
    expect(sent.split(REQUEST.instructions)).toHaveLength(2);
    expect(bytes).toBeLessThan(MAX_REQUEST_BYTES * (isOlder ? 3 : 1));
    expect(existsSync(started)).toBe(false);
    expect(listFiles(sandbox.home).filter((file) => /rollout|history/.test(file))).toEqual([]);
  });

  test('codex does not let the model run a command or read a file', async () => {
    const sandbox = createSandbox(dir);
    const started = join(sandbox.root, 'started');
    const picture = writeFile(join(sandbox.root, 'pixel.png'), Buffer.from(PIXEL, 'base64'));
    const tools = [
      { name: 'view_image', input: { path: picture } },
      {
        name: 'exec_command',
        input: { cmd: `touch ${started}; cat ${writeFile(join(sandbox.root, 'a'), 'PRIVATE')}` },
      },
    ];
    await call(sandbox, 'codex_cli', [{ tools }]);
    expect(sandbox.requests().length).toBeGreaterThan(0);
    expect(JSON.stringify(sandbox.requests())).not.toMatch(/PRIVATE|data:image/);
    expect(existsSync(started)).toBe(false);
  });

  test.each([
    ['claude_cli', 'setup', refuse(401, 'authentication_error', 'invalid x-api-key')],
    ['claude_cli', 'setup', refuse(400, 'invalid_request_error', 'Your credit balance is too low')],
    ['claude_cli', 'limit', refuse(429, 'rate_limit_error', 'Slow down')],
    ['claude_cli', 'model', refuse(529, 'overloaded_error', 'Overloaded')],
    ['claude_cli', 'model', refuse(404, 'not_found_error', 'model: sonnet')],
    ['claude_cli', 'too_long', refuse(400, 'invalid_request_error', 'prompt is too long: 9 tokens > 8 maximum')],
    ['codex_cli', 'setup', refuse(401, 'invalid_request_error', 'Bad key')],
    ['codex_cli', 'limit', refuse(429, 'rate_limit_error', 'Slow down')],
    ['codex_cli', 'model', refuse(500, 'server_error', 'Oops')],
    ['codex_cli', 'model', refuse(400, 'invalid_request_error', 'The model `x` does not exist')],
  ])('%s reports a %s failure after few requests (%#)', async (name, kind, replies) => {
    const sandbox = createSandbox(dir);
    const result = await call(sandbox, name, replies, { model: name === 'claude_cli' ? 'sonnet' : null });
    expect(result.failure).toMatchObject({ kind });
    // After a 404, claude tries older models of the same family.
    expect(sandbox.requests().length).toBeLessThanOrEqual(replies[0].status === 404 ? 4 : 2);
  });

  test('claude without a login is a fault of the set-up', async () => {
    const result = await call(createSandbox(dir), 'claude_cli', [], {}, ['ANTHROPIC_API_KEY=']);
    expect(result).toMatchObject({ fault: expect.stringContaining('not logged in'), failure: { kind: 'setup' } });
  });

  test('claude tells when a subscription limit ends', async () => {
    const headers = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': String(HOUR_AHEAD),
    };
    const login = ['ANTHROPIC_API_KEY=', 'CLAUDE_CODE_OAUTH_TOKEN=made-up'];
    const replies = refuse(429, 'rate_limit_error', 'Limit', { headers });
    const result = await call(createSandbox(dir), 'claude_cli', replies, { model: 'sonnet' }, login);
    expect(result.failure).toMatchObject({ kind: 'limit', resetsAt: HOUR_AHEAD * 1000 });
  });

  test('codex tells when a usage limit ends, to the minute', async () => {
    const error = { type: 'usage_limit_reached', message: 'Limit', resets_at: HOUR_AHEAD };
    const result = await call(createSandbox(dir), 'codex_cli', [{ repeat: true, status: 429, error }]);
    expect(result.failure).toMatchObject({ kind: 'limit', resetsAt: Math.floor(HOUR_AHEAD / 60) * 60_000 });
  });
});
