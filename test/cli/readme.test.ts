import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';

test('what the README shows is what the sample gives', () => {
  const node = (args, env = {}) => execFileSync(process.execPath, args, { env, encoding: 'utf8', stdio: 'pipe' });
  const home = node(['examples/sample-home.mjs']).trim();
  onTestFinished(() => rmSync(home, { recursive: true }));
  const run = (...args) => node(['dist/cli.js', ...args], { HOME: home });
  const blocks = readFileSync('README.md', 'utf8').matchAll(/```text\n(.*?)\n```/gs);
  const [repeats, check, command, mistake] = Array.from(blocks, ([, text]) => text);

  expect(run('repeats')).toContain(repeats);
  expect(run('repeats')).toContain(mistake);
  run();
  const queue = JSON.parse(run('review', 'list'));
  expect(queue.find(({ name }) => name === 'address-pr-comments').body).toContain(command);
  const { fired, sessions } = JSON.parse(run('backtest', queue[0].id, '--json'));
  expect(queue[0].check).toEqual({ require: 'pnpm lint', before: 'git push' });
  expect(check).toMatch(new RegExp(`stopped ${fired} of .* in ${sessions} sessions`));
});
