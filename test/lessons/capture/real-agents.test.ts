import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HARMLESS_KEYS } from '../../../src/config/write.js';
import { checkDraft } from '../../../src/lessons/capture/capture.js';
import { lintRisk } from '../../../src/text/risk/lint.js';
import { resetDraft } from '../../support/capture.js';
import { CLI, createMachine } from '../../support/machine.js';
import { createSandbox, realCliDirs } from '../../support/real-cli.js';
import { writeFile } from '../../support/scratch.js';

const validator = process.env.SKILLMINE_TEST_SKILL_VALIDATOR;
const folders = readdirSync('plugin/skills').map((name) => resolve('plugin/skills', name));
const textOf = (folder) => readFileSync(join(folder, 'SKILL.md'), 'utf8');

test.skipIf(!validator).each(folders)('the reference validator accepts %s', (folder) => {
  expect(execFileSync(validator, ['validate', folder], { encoding: 'utf8' })).toContain('Valid skill');
});

test('the bundled skills name only commands, flags and keys that exist, and their example is a valid draft', () => {
  const m = createMachine();
  const all = folders.map(textOf).join('\n');
  const uses = [...all.matchAll(/(?:^ *|`)skillmine ((?:review|config) [a-z]+|transcript|capture)([^`\n#]*)/gm)];
  expect(uses.length).toBeGreaterThan(10);
  for (const command of new Set(uses.map((use) => use[1]))) {
    const help = m.run(...command.split(' '), '--help').stdout;
    expect(help).toContain(`Usage: skillmine ${command}`);
    for (const [, , rest] of uses.filter((use) => use[1] === command))
      for (const flag of rest.match(/--[a-z-]+/g) ?? []) expect(help).toContain(flag);
  }
  expect(HARMLESS_KEYS).toContain(/config set (\w+) /.exec(all)[1]);
  expect(checkDraft(JSON.parse(/<<'DRAFT'\n(.*?)\nDRAFT/s.exec(all)[1]), String).name).toBe('reset-test-database');
  expect(folders.map(textOf).flatMap(lintRisk)).toEqual([]);
});

describe.skipIf(realCliDirs.length === 0).each(realCliDirs.length > 0 ? realCliDirs : ['none'])('CLIs in %s', (dir) => {
  test.each([
    [
      'claude',
      'claude -p "Reset the database" --allowedTools Bash',
      (command) => ({ name: 'Bash', input: { command } }),
    ],
    [
      'codex',
      'codex exec --skip-git-repo-check -s danger-full-access "Reset the database"',
      // Newer releases call their tools from a script.
      (cmd) => [
        { name: 'exec', input: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output)` },
        { name: 'exec_command', input: { cmd } },
      ],
    ],
  ])('%s reads its own session and captures from it', { timeout: 120_000 }, async (_, command, shell) => {
    const sandbox = createSandbox(dir);
    const project = join(sandbox.root, 'shop');
    mkdirSync(project);
    writeFile(join(project, 'reset'), '#!/bin/sh\necho Database rebuilt from the schema\n', 0o755);
    writeFile(join(project, 'skillmine'), `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, 0o755);
    const capture = (draft) => `./skillmine capture <<'DRAFT'\n${JSON.stringify(draft)}\nDRAFT`;
    const steps = [
      './reset --all',
      './skillmine transcript',
      capture(
        resetDraft({
          name: 'invented',
          title: 'Widgets',
          description: 'Flush.',
          body: 'No.',
          evidence: ['flush the widget cache'],
        }),
      ),
      capture(resetDraft({ body: 'Run `./reset --all`.', evidence: ['Database rebuilt from the schema'] })),
    ];
    const replies = steps.flatMap(shell).map((tool) => ({ whenAnywhere: `"name":"${tool.name}"`, tools: [tool] }));
    await sandbox.run(['sh', '-c', `cd shop && ${command}`], { replies });

    expect(JSON.stringify(sandbox.requests().at(-1))).toMatch(/\[#\d+ RAN\] \.\/reset --all/);
    const journal = readFileSync(join(sandbox.home, '.skillmine/state/candidates.jsonl'), 'utf8').trim().split('\n');
    expect(journal.map((line) => JSON.parse(line))).toMatchObject([
      { name: 'invented', status: 'scratch' },
      { name: 'reset-test-database', status: 'pending', signals: { ungrounded_commands: [] } },
    ]);
  });
});
