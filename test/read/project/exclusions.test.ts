import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Exclusions } from '../../../src/read/project/exclusions.js';
import { Projects } from '../../../src/read/project/projects.js';
import { createRepository } from '../../support/git.js';
import { createMachine } from '../../support/machine.js';
import { codexSession } from '../../support/records.js';

const covers = (entry, folder, home = '/home/me') =>
  new Exclusions({ scope: 'all', exclude_projects: [entry] }, home, new Projects([])).covers(folder);

test.each([
  ['~/clients/acme', '/home/me/clients/acme/api'],
  ['$HOME/clients/acme/', '/home/me/clients/acme'],
  ['%USERPROFILE%\\clients', '/home/me/clients/acme'],
  ['~/clients/*', '/home/me/clients/acme'],
  ['**/acme/**', '/srv/acme'],
  ['*acme*', '/srv/my-acme-api'],
  ['/srv/*/secret', '/srv/acme/secret/docs'],
  [' "/srv/my shop" ', '/srv/my shop'],
  ['/srv/my\\ shop', '/srv/my shop'],
  ['/srv//other/../acme/.', '/srv/acme'],
  ['file:///srv/my%20shop', '/srv/my shop'],
  ['C:\\Work\\Acme', '/mnt/c/work/acme/api'],
  ['/mnt/c/work/acme', 'c:\\Work\\ACME'],
  ['\\\\wsl$\\Ubuntu\\srv\\acme', '/srv/acme'],
  ['/tmp/acme', '/private/tmp/acme'],
  ['acme-billing-api', '/srv/acme/billing_api'],
  ['-srv-acme', '/srv/acme'],
  ['github.com/acme/x', '/home/me/go/src/github.com/acme/x'],
  ['/srv/acme/', '/srv/acme.worktrees/feat/x'],
  ['/srv/acme/', '/srv/acme__worktrees/x'],
  ['/srv/acme/', '/home/me/worktrees/acme/x'],
  ['/srv/acme/', '/home/me/conductor/workspaces/acme/lisbon'],
  ['/srv/acme/', '/home/me/.codex/worktrees/1a2b/acme'],
  ['/srv/mono/secret/', '/srv/mono.worktrees/feat/x/secret'],
])('%s keeps out %s', (entry, folder) => {
  expect(covers(entry, folder)).toBe(true);
});

test.each([
  ['/srv/acme/', '/srv/acme-shop'],
  ['/srv/acme/', '/home/me/worktrees/shop/x'],
  ['/srv/mono/secret/', '/srv/mono.worktrees/feat/x'],
  ['/srv/shop.worktrees/x/', '/srv/shop'],
])('%s lets in %s', (entry, folder) => {
  expect(covers(entry, folder)).toBe(false);
});

test.each([
  ['./acme', 'relative'],
  ['~bob/acme', 'another user'],
  ['$WORK/acme', 'variable'],
  ['^/srv/acme', 'regular expression'],
  ['!acme', 'negated'],
  ['/srv/a, /srv/b', 'several paths'],
  ['C:\temp', 'twice'],
  [' ', 'blank'],
])('%j is refused with its reason', (entry, reason) => {
  expect(createMachine({ exclude_projects: [entry] }).run()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(reason),
  });
});

test.each([
  ['github.com/acme/billing', true],
  ['GitHub.com/Acme/Billing.git/', true],
  ['www.github.com/acme/billing', true],
  ['github.com:acme/billing.git', true],
  ['github.com/acme', true],
  ['github.com/acme/bill*', true],
  ['github.com', true],
  ['https://github.com/acme/*', true],
  ['github.com/acme/bill', false],
  ['gitlab.com/acme/billing', false],
])('whether %s keeps out a clone of git@github.com:acme/billing.git: %s', (entry, isKeptOut) => {
  const clone = createRepository(join(createMachine().home, 'clone'), 'git@github.com:acme/billing.git');
  expect(covers(entry, clone)).toBe(isKeptOut);
});

test('an exclusion follows a link, and reaches the deleted worktrees of the repositories under it', async () => {
  const machine = createMachine({ max_calls_per_run: 0, exclude_projects: ['~/clients/'] });
  const acme = createRepository(join(machine.home, 'disk/work/acme'), 'git@example.com:them/billing.git');
  symlinkSync(dirname(acme), join(machine.home, 'clients'));
  machine.correct('walrus one', { cwd: acme });
  machine.correct('walrus two', { cwd: join(machine.home, 'conductor/workspaces/acme/lisbon') });
  const codex = codexSession({ cwd: '/gone/anywhere', git: { repository_url: 'https://example.com/them/billing' } });
  machine.writeCodex('a', [codex.meta(), codex.user('walrus three')]);
  machine.correct('words of the shop');
  await machine.pass();
  expect(machine.stored()).not.toContain('walrus');
  expect(machine.said()).toContain('words of the shop');
});

test('a worktree that shows whose it is only after the read is cleared in the same pass', async () => {
  const machine = createMachine({ exclude_projects: ['clients'] }).useModel([]);
  machine.correct('walrus one', { cwd: '/srv/clients/acme' });
  machine.correct('walrus two', { cwd: '/home/me/worktrees/acme/fix' });
  await machine.pass();
  expect(machine.stored() + machine.prompts()).not.toContain('walrus');
});

test('doctor counts the sessions of each exclusion, and warns of one that has none', () => {
  const machine = createMachine({ exclude_projects: ['/srv/acme', 'amce'] });
  for (const cwd of ['/srv/acme', '/srv/acme/api', '/srv/shop']) machine.correct('use pnpm', { cwd });
  expect(
    machine
      .run('doctor', '--json')
      .json()
      .checks.filter(({ name }) => name === 'exclusion'),
  ).toMatchObject([
    { status: 'ok', detail: '"/srv/acme" matches 2 sessions.' },
    { status: 'warning', detail: '"amce" matches no session.' },
  ]);
});
