// Opt-in: real agents run the hooks against a scripted model. See test/support/real-cli.ts.
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, createMachine } from '../support/machine.js';
import { createSandbox } from '../support/real-cli.js';
import { draft } from '../support/records.js';
import { writeFile } from '../support/scratch.js';
import { agentOf, CLIENTS, pairs } from './real-clients.js';

const OPTIONS = { timeout: 300_000 };
const CORRECTION = 'No, use pnpm in this repository, never npm.';
const BODY = 'Add and install packages with pnpm.';
/** Nearly as long as recall allows, to show that no agent cuts it. */
const LONG_BODY = `${BODY} ${'Keep the lockfile. '.repeat(500)}That is all.`;
const REQUEST = 'Install the zod package as a dependency';
const GUARD = { mode: 'forbidden_terms', forbidden_terms: ['should work'] };
const REWRITE = 'Write it again so that it keeps the rule';
const REPLIES = [
  { when: REWRITE, text: 'Added zod, and the tests pass.' },
  { when: REQUEST, text: 'Added zod. It should work now.' },
];

async function setUp(dir, program) {
  const sandbox = createSandbox(dir);
  const project = join(realpathSync(sandbox.root), "the shop's code");
  mkdirSync(project);
  const run = (argv, replies = []) => sandbox.run(['env', '-C', project, ...argv], { replies });
  const machine = createMachine().useModel({ candidates: [draft({ body: BODY })] });
  const skillmine = (...args) => {
    const result = machine.run(...args, {
      env: { ...machine.env, HOME: sandbox.home, SKILLMINE_HOME: machine.paths.home },
    });
    expect(result.status, result.stderr).toBe(0);
    return result;
  };
  const client = await CLIENTS[program]({ ...sandbox, run });
  const learn = async () => {
    await run([...client.start, 'Add a date library'], [{ when: 'date library', text: 'I ran npm install dayjs.' }]);
    await run([...client.resume, CORRECTION]);
    skillmine();
    return skillmine('review', 'list').json()[0];
  };
  const approve = ({ id }) => {
    const edits = writeFile(
      join(sandbox.root, 'edits.json'),
      JSON.stringify({ body: LONG_BODY, response_guard: GUARD }),
    );
    skillmine('review', 'install', id, '--as', 'memory', '--edits', edits);
  };
  const sent = () => sandbox.requests().map(({ body }) => JSON.stringify(body));
  return { ...sandbox, ...client, run, machine, skillmine, learn, approve, sent };
}

describe.skipIf(pairs.length === 0).each(pairs.length > 0 ? pairs : [['no client', '']])('%s in %s', (program, dir) => {
  const agent = agentOf(program);

  test('a correction becomes a lesson that is recalled, guards a reply and is counted', OPTIONS, async () => {
    const { run, start, machine, skillmine, learn, approve, sent } = await setUp(dir, program);
    skillmine('connect', agent);
    const candidate = await learn();
    expect(candidate.evidence[0].agent).toBe(agent);
    expect(sent().join()).not.toContain(BODY);
    approve(candidate);

    const earlier = sent().length;
    await run([...start, REQUEST], REPLIES);

    const [asked, rewritten, ...more] = sent()
      .slice(earlier)
      .filter((request) => request.includes(REQUEST));
    expect(asked.includes(LONG_BODY)).toBe(true);
    expect(asked).toContain('make-skill');
    expect(asked).not.toContain(REWRITE);
    expect(rewritten).toContain(REWRITE);
    expect(more).toEqual([]);
    const logged = { agent, lessons: [candidate.id] };
    expect(machine.journal('injections')).toMatchObject([
      { ...logged, event: 'recall' },
      { ...logged, event: 'guard' },
    ]);

    skillmine();
    const mined = JSON.stringify([machine.moments(), machine.query('SELECT * FROM tasks')]);
    expect(mined).toContain(REQUEST);
    for (const injected of [BODY, REWRITE, 'skillmine-context']) expect(mined).not.toContain(injected);
    expect(skillmine('report', '--json').json()).toMatchObject([
      { name: candidate.name, loaded: 1, corrections_before: 1, corrections_since: 0 },
    ]);
  });

  test.runIf(['claude', 'codex'].includes(program))(
    'the plugin installs, and its hooks run',
    OPTIONS,
    async ({ skip }) => {
      const { run, start, root, home, machine, learn, approve, sent } = await setUp(dir, program);
      if (start.includes('codex_hooks')) skip('This version cannot install a plugin from the command line.');
      const market = join(root, 'market');
      for (const part of ['plugin', '.claude-plugin'])
        await run(['sh', '-c', 'mkdir -p "$1" && cp -R "$0" "$1"', resolve(part), market]);
      if (program === 'claude') {
        const strict = (await run(['claude', 'plugin', 'validate', '--help'])).stdout.includes('--strict')
          ? ['--strict']
          : [];
        for (const folder of [market, join(market, 'plugin')])
          await run(['claude', 'plugin', 'validate', ...strict, folder]);
      }
      await run([program, 'plugin', 'marketplace', 'add', market]);
      await run([program, 'plugin', program === 'claude' ? 'install' : 'add', 'skillmine@skillmine']);
      // Until here skillmine is not installed, which must do the agent no harm.
      const candidate = await learn();
      mkdirSync(join(home, '.local/bin'), { recursive: true });
      symlinkSync(CLI, join(home, '.local/bin/skillmine'));
      symlinkSync(machine.paths.home, join(home, '.skillmine'));
      await run([...start, 'Hello']);
      expect(sent().at(-1)).toContain('1 pending candidate');
      approve(candidate);

      await run([...start, REQUEST], REPLIES);

      for (const text of [BODY, REWRITE, 'skillmine:make-skill']) expect(sent().at(-1)).toContain(text);
      expect(machine.journal('injections')).toMatchObject([
        { agent, event: 'recall' },
        { agent, event: 'guard' },
      ]);
    },
  );
});
