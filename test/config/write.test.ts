import { lstatSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agents } from '../../adapters/index.js';
import { setInJsonc } from '../../src/config/edit-jsonc.js';
import { parseSettings } from '../../src/config/jsonc.js';
import { planConfigChange, writeConfigChange } from '../../src/config/write.js';
import { configSchema } from '../../state/generated/config.js';
import { runOnTerminal, script } from '../support/capture.js';
import { createMachine } from '../support/machine.js';
import { writeFile } from '../support/scratch.js';

function withConfig(text) {
  const m = createMachine();
  writeFileSync(m.paths.config, text);
  const setting = { host: m.host, paths: m.paths, agents };
  const plan = (key, value) => planConfigChange(setting, key, value);
  const text_ = () => readFileSync(m.paths.config, 'utf8');
  return { ...m, setting, plan, text: text_, set: (key, value) => writeConfigChange(setting, plan(key, value)) };
}

test.each([
  ['{ "notify":true /* a */ }', 'notify', 'false', '{ "notify":false /* a */ }'],
  ['{}', 'notify', 'false', '{\n  "notify": false\n}'],
  ['// mine\n', 'notify', 'false', '// mine\n{\n  "notify": false\n}\n'],
  ['{"notify": true}', 'model', '4', '{"notify": true, "model": "4"}'],
  [
    '\ufeff{\r\n\t"notify": true // é\r\n}',
    'max_pending',
    '3',
    '\ufeff{\r\n\t"notify": true, // é\r\n\t"max_pending": 3\r\n}',
  ],
  [
    '{\n    "notify": true,\n    // end\n}',
    'model',
    'opus',
    '{\n    "notify": true,\n    // end\n    "model": "opus",\n}',
  ],
  ['{\n  // why\n  "notify": true,\n  "model": "a"\n}', 'model', undefined, '{\n  // why\n  "notify": true\n}'],
  ['{\n  "notify": true, // a\n  "model": "a"\n}', 'notify', undefined, '{\n  // a\n  "model": "a"\n}'],
  [
    '{"scope": [\n  "a", // one\n  "b" // two\n]}',
    'scope',
    '["a","b","c"]',
    '{"scope": [\n  "a", // one\n  "b", // two\n  "c"\n]}',
  ],
  ['{"llm": null}', 'llm.provider', 'openai', '{"llm": { "provider": "openai" }}'],
  ['{"max_segments_per_run": 2}', 'max_calls_per_run', '3', '{\n  "max_calls_per_run": 3\n}'],
  ['{"notify": true, "notify": true}', 'notify', 'false', '{"notify": false}'],
])('%j keeps its layout when %s becomes %s', (before, key, value, after) => {
  const m = withConfig(before);
  m.set(key, value);
  expect(m.text()).toBe(after);
});

test('any edit gives the wanted value, and loses no comment', () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const leaf = fc.constantFrom(1, null, 'x', '// ,]', true);
  const value = fc.oneof(leaf, fc.array(leaf, { maxLength: 3 }), fc.dictionary(key, leaf, { noNullPrototype: true }));
  const gaps = fc.infiniteStream(fc.constantFrom('', '', ' ', '\n  ', '\r\n', '/* NOTE, */', ' // NOTE ]\n'));
  const object = fc.dictionary(key, value, { noNullPrototype: true });
  fc.assert(
    fc.property(
      object,
      key,
      fc.option(value, { nil: undefined }),
      gaps,
      fc.boolean(),
      (old, name, wanted, gap, trailing) => {
        const json = JSON.stringify(old).replace(/"[^"]*"|(?<![[{])[\]}]/g, (token) =>
          trailing && token.length === 1 ? `,${token}` : token,
        );
        const text = json.replace(/"[^"]*"|\w+|./g, (token) => token + gap.next().value);
        const edited = setInJsonc(text, [name], wanted);
        expect(JSON.parse(JSON.stringify(parseSettings(Buffer.from(edited))))).toEqual({ ...old, [name]: wanted });
        expect(edited.split('NOTE').length).toBe(text.split('NOTE').length);
      },
    ),
    { numRuns: 500 },
  );
});

test.each([
  ['{}', 'max_pendng', '3', 'Did you mean "max_pending"'],
  ['{}', 'max_pending', 'many', 'must be integer'],
  ['{}', '__proto__', '1', 'unknown key'],
  ['{}', 'notify.loud', 'true', 'must be boolean'],
  ['{}', 'sources', '["claude"]', 'is not one of'],
  ['{}', 'exclude_projects', '[a, b]', 'not valid JSON'],
  ['{}', 'redact_patterns', '["("]', 'redact_patterns'],
  ['{\n"notify": tru }', 'notify', 'true', 'line 2 is not valid JSON'],
])('in %j, %s %s is refused with its cause', (text, key, value, cause) => {
  const m = withConfig(text);
  expect(m.run('config', 'set', key, value)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(m.text()).toBe(text);
});

test('a config with several faults is mended one key at a time', () => {
  const m = withConfig('{"max_pending": "x", "notify": 3}');
  expect(m.run('config', 'get').status).toBe(2);
  expect(m.run('config', 'set', 'max_pending', '4')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('"notify"'),
  });
  expect(m.run('config', 'unset', 'notify').json()).toMatchObject({ previous: 3, fault: null });
  expect(m.run('config', 'get', 'max_pending').json()).toBe(4);
});

test('only the listed keys can be changed with no person', () => {
  const m = withConfig('{"exclude_project": ["clients"]}');
  const free = Object.keys(configSchema.properties).filter((key) => !m.plan(key, undefined).needsPerson);
  expect(free.sort().join(' ')).toBe(
    'dedup_similarity max_pending min_confidence min_occurrences min_utility notify settle_minutes surface_threshold',
  );
  for (const args of [
    ['set', 'redact_secrets', 'false'],
    ['set', 'max_segments_per_run', '99'],
    ['set', 'llm.provider', 'openai'],
    ['unset', 'exclude_project'],
  ])
    expect(m.run('config', ...args, { input: 'y\n' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("a person's"),
    });
  expect(m.text()).toBe('{"exclude_project": ["clients"]}');
  expect(withConfig('{"auto_approve_memories": true}').plan('min_confidence', '0').needsPerson).toBe(true);
  expect(withConfig('').plan('notify', 'true').needsPerson).toBe(true);
});

test.skipIf(!script)(
  'a person confirms a protected key on a terminal, and an agent with a terminal cannot',
  async () => {
    const m = withConfig('{}');
    const line = 'config set max_usd_per_day 9';
    expect(await runOnTerminal(m, line, ['n'])).toMatchObject({ status: 1 });
    expect(await runOnTerminal(m, line, ['y'], { CODEX_THREAD_ID: 't1' })).toMatchObject({ status: 2 });
    expect(m.text()).toBe('{}');
    expect(await runOnTerminal(m, line, ['y'])).toMatchObject({ status: 0 });
    expect(m.workspace().config.max_usd_per_day).toBe(9);
  },
);

test('a new file is private, a link is followed, and an edit made meanwhile stands', () => {
  const m = withConfig('{}');
  rmSync(m.paths.home, { recursive: true });
  m.set('notify', 'false');
  expect(statSync(m.paths.config).mode & 0o777).toBe(0o600);
  rmSync(m.paths.config);
  symlinkSync(writeFile(join(m.home, 'dotfiles/skillmine.json'), '{}'), m.paths.config);
  const stale = m.plan('max_pending', '1');
  m.set('notify', 'false');
  expect(lstatSync(m.paths.config).isSymbolicLink()).toBe(true);
  expect(() => writeConfigChange(m.setting, stale)).toThrow('changed meanwhile');
});

test('commands that run at once lose no change', async () => {
  const m = withConfig('{}');
  const keys = ['max_pending', 'min_occurrences', 'settle_minutes'];
  await Promise.all(keys.map((key) => m.start('config', 'set', key, '7').exit));
  expect(JSON.parse(m.text())).toEqual(Object.fromEntries(keys.map((key) => [key, 7])));
});

test('a script is not shown the secrets in a config', () => {
  const password = 'hunter'.concat('22x9Q');
  const m = withConfig(
    JSON.stringify({ catalogs: [`https://me:${password}@git.example.com/a.git`], redact_patterns: ['Zeus'] }),
  );
  const { stdout } = m.run('config', 'get');
  expect(stdout).toContain('git.example.com');
  expect(stdout).not.toMatch(new RegExp(`${password}|Zeus`));
});

test('an install target that is no agent is refused, since every command would stop at it', () => {
  const { host, paths } = createMachine().workspace();
  expect(() => planConfigChange({ host, paths, agents }, 'install_targets', '["claude"]')).toThrow('Did you mean');
});
