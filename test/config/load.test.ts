import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { writeFile } from '../support/scratch.js';

function withConfig(content) {
  const machine = createMachine();
  writeFile(machine.paths.config, content);
  return machine;
}

test('a config is read as people save it', () => {
  const machine = withConfig(
    '\ufeff{\r\n  // mine\r\n  "exclude_projects": ["~/Été 客户",],\r\n\r\n  "max_segments_per_run": 3, /* old name */\r\n}\r\n',
  );
  expect(machine.workspace().config).toMatchObject({
    exclude_projects: [join(machine.home, 'Été 客户')],
    max_calls_per_run: 3,
    concurrency: 2,
  });
});

test('the path of each key file is made absolute', () => {
  const machine = withConfig(
    JSON.stringify({
      llm: { provider: 'openai', access_token_file: '~/my key' },
      embeddings: { base_url: 'http://127.0.0.1:1', model: 'm', access_token_file: 'key' },
    }),
  );
  expect(machine.workspace().config).toMatchObject({
    llm: { access_token_file: join(machine.home, 'my key') },
    embeddings: { access_token_file: join(machine.paths.home, 'key') },
  });
});

test.each([
  ['{"exclude_project": []}', /unknown key "exclude_project".*"exclude_projects"/],
  ['{"maxCallsPerRun": 1}', /"max_calls_per_run"/],
  ['{"llm": {"provider": "openai", "baseurl": "x"}}', /"llm.baseurl".*"llm.base_url"/],
  ['{"mining_backend": "claude"}', /"mining_backend" must be one of.*"claude_cli"\?/],
  ['{"max_calls_per_run": "8"}', /"max_calls_per_run" must be integer, and is "8"/],
  ['{"max_usd_per_day": -1}', /"max_usd_per_day" must be >= 0/],
  ['{"exclude_projects": "secret"}', /"exclude_projects" must be array/],
  ['{"sources": ["claude"]}', /"sources".*claude_code/],
  ['{"redact_patterns": ["("]}', /"redact_patterns"/],
  ['{"schedule": "hourly"}', /"schedule" must be a cron/],
  ['{"scope": "a",\n"scope": "b"}', /"scope" is given again on line 2/],
  ['{"max_segments_per_run": 1, "max_calls_per_run": 2}', /another name/],
  ['{"jsonl_dirs": ["C:\\Logs"]}', /line 1.*twice/],
  ['{"__proto__": {}}', /unknown key "__proto__"/],
  ['{"prompt_file": "/no/such/file"}', /"prompt_file"/],
  ['{"install_targets": ["claud_code"]}', /"install_targets".*"claude_code"/],
  ['[]', /expected a JSON object/],
  ['', /empty/],
  [Buffer.from('{"exclude_projects": ["Été"]}', 'latin1'), /UTF-8/],
  ['{"mining_backend": "command", "mining_command": ["x"]}', /ack_command_backend/],
  ['{"mining_backend": "http", "ack_command_backend": true}', /"llm" must be set/],
])('%s stops a pass with status 2, and shows in --status', (content, message) => {
  const machine = withConfig(content);
  machine.correct('use pnpm');
  expect(machine.run()).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(machine.run('--status', '--json').json()).toMatchObject({
    backlog: 0,
    problems: [expect.stringMatching(message)],
  });
});
