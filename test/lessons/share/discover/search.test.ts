import { expect, test } from 'vitest';
import { installCandidate } from '../../../../src/lessons/review/install.js';
import { exportCatalog } from '../../../../src/lessons/share/catalog/export.js';
import { listInstalledSkills, standingOf } from '../../../../src/lessons/share/discover/standing.js';
import { runOnTerminal, script } from '../../../support/capture.js';
import { createExplorer, serve, skillText } from '../../../support/community.js';
import { claudeSession } from '../../../support/records.js';
import { scratchDir, writeFile } from '../../../support/scratch.js';

const listing = (name, installs = 1, source = 'acme/skills') => ({ id: `${source}/${name}`, name, installs, source });
const tiersOf = ({ results }) => results.map(({ tier, name }) => `${tier} ${name}`);

/** Sessions after the install, in each of which the skill is loaded and the tests then pass or fail. */
async function useSkill(m, skill, times, passes = true) {
  for (let count = 0; count < times; count += 1) {
    const s = claudeSession({ timestamp: new Date().toISOString() });
    const check = passes ? s.run('npm test', '3 passed') : s.fail('npm test', '3 failed');
    m.writeClaude(s.id, [s.user('Fill in the form'), s.tool('Skill', { skill }, { content: 'ok' }), check]);
  }
  await m.pass();
}

test('results rank local, proven, hinted and outside, and a skill that is known is listed once', async () => {
  const registry = await serve({ skills: [listing('pdf-rare', 2), listing('pdf-famous', 900), listing('pdf-tried')] });
  const m = createExplorer({ registry_url: `${registry.url}/` });
  m.publish('acme/skills', { 'a/SKILL.md': skillText('pdf-tried') });
  const team = m.publish('team/catalog', {
    'a/SKILL.md': skillText('forms', 'Fills PDFs.'),
    'b/SKILL.md': skillText('sql'),
  });
  m.configure({ catalogs: [team.folder] });
  writeFile(m.at('.claude/skills/my-pdf/SKILL.md'), skillText('my-pdf'));
  await m.queue({ name: 'pdf-mined' });
  await m.call(installCandidate, (await m.add('acme/skills', 'pdf-tried')).id);
  await useSkill(m, 'pdf-tried', 2);
  expect(registry.requests).toEqual([]);

  const found = await m.search('pdf');
  expect(tiersOf(found)).toEqual([
    'local my-pdf',
    'proven pdf-tried',
    'hinted pdf-mined',
    'hinted forms',
    'outside pdf-famous',
    'outside pdf-rare',
  ]);
  expect(found.results[3].add).toEqual({ source: team.folder, skill: 'forms', commit: team.commit });
  expect(registry.requests).toEqual(['/api/search?q=pdf&limit=20']);
});

test('a skill graduates on measured use, and can lose its standing', async () => {
  const m = createExplorer();
  m.publish('acme/skills', { 'SKILL.md': skillText('pdf') });
  await m.call(installCandidate, (await m.add('acme/skills', 'pdf')).id);
  expect(tiersOf(await m.search('pdf'))).toEqual(['outside pdf']);
  await useSkill(m, 'pdf', 5);
  expect(await m.call(listInstalledSkills)).toMatchObject([{ standing: 'graduated', uses: 5, successes: 5 }]);
  expect(tiersOf(await m.search('pdf'))).toEqual(['local pdf']);
  await useSkill(m, 'pdf', 2, false);
  expect(await m.call(listInstalledSkills)).toMatchObject([{ standing: 'unproven', uses: 7, successes: 5 }]);
});

test.each([
  [1, 0, 0, 'unproven'],
  [2, 0, 0, 'proven'],
  [4, 0, 0, 'proven'],
  [5, 0, 0, 'graduated'],
  [75, 25, 0, 'proven'],
  [0, 100, 0, 'unproven'],
])('%i good, %i neutral and %i bad tasks make a skill %s', (success, meh, failure, standing) => {
  expect(standingOf({ success, meh, failure }).standing).toBe(standing);
});

test('what one person exports, a teammate finds and installs', async () => {
  const [author, teammate, folder] = [createExplorer(), createExplorer(), scratchDir()];
  await author.call(installCandidate, await author.queue({ tags: ['monorepo'] }));
  await author.call(exportCatalog, folder);
  const [{ add }] = teammate.run('discover', 'monorepo', '--catalog', folder).json().results;
  const { id } = teammate.run('discover', 'add', add.source, add.skill, '--commit', add.commit).json();
  expect(await teammate.call(installCandidate, id)).toMatchObject({ name: 'use-pnpm', risk: [] });
});

test.each([
  ['no answer within', () => undefined],
  ['no answer within', (response) => response.write('{"skills": [')],
  ['status 503', (response) => response.writeHead(503).end()],
  ['not JSON with a list', (response) => response.end('<html>')],
  ['not JSON with a list', (response) => response.end()],
  ['not JSON with a list', { skills: 'none' }],
  ['over 1 MiB', (response) => response.end(' '.repeat(2 << 20))],
  ['Cannot search the registry', (response) => response.destroy()],
])('a registry that fails is reported as "%s", and hides nothing else (%#)', async (reason, reply) => {
  const m = createExplorer({ registry_url: (await serve(reply)).url });
  await m.queue();
  const found = await m.search('pnpm', { timeoutMs: reason.startsWith('no answer') ? 200 : 10_000 });
  expect(found).toMatchObject({ ok: false, problems: [expect.stringContaining(reason)] });
  expect(tiersOf(found)).toEqual(['hinted use-pnpm']);
});

test('an empty reply is no fault, and entries that are not skills in a repository are left out', async () => {
  const m = createExplorer({ registry_url: (await serve({ skills: [] })).url });
  expect(await m.search('pdf')).toMatchObject({ ok: true, results: [], problems: [] });
  const skills = [null, listing('a\u001b[2J'), listing('x; rm'), listing('a', 1, '../up'), listing('pdf', 'many')];
  m.configure({ registry_url: (await serve({ skills })).url, catalogs: ['./gone'] });
  expect(await m.search('pdf')).toMatchObject({
    ok: true,
    results: [{ name: 'pdf', installs: 0 }],
    problems: [expect.stringContaining('Cannot fetch'), expect.stringContaining('Left out 4 results')],
  });
});

test('a query with a secret is not sent', async () => {
  const registry = await serve({ skills: [] });
  const m = createExplorer({ registry_url: registry.url, redact_patterns: ['Zeus'] });
  await expect(m.search('deploy Zeus')).rejects.toThrow('was not sent');
  expect(registry.requests).toEqual([]);
});

async function withTopics() {
  const registry = await serve({ skills: [listing('terraform-plan')] });
  const m = createExplorer({ registry_url: registry.url, exclude_projects: ['clients'] });
  for (const cwd of ['/work/shop', '/work/shop', '/work/clients', '/work/clients']) {
    const s = claudeSession({ cwd });
    const commands = cwd.endsWith('shop')
      ? ['terraform apply', 'git push', './bin/payroll run', 'shop up']
      : ['helm install'];
    m.writeClaude(s.id, [s.user('Deploy it'), ...commands.map((command) => s.run(command))]);
  }
  await m.pass();
  return { m, registry };
}

test('with no query, words are suggested from recurring work, and a script sends none', async () => {
  const { m, registry } = await withTopics();
  const started = m.start('discover');
  expect(await started.exit).toBe(0);
  expect(started.output).toContain('Nothing was sent');
  expect(m.run('discover').json().suggestions).toEqual([{ word: 'terraform', sessions: 2 }]);
  expect(registry.requests).toEqual([]);
});

test.skipIf(!script)('on a terminal the words are shown first, and a number queues a skill', async () => {
  const { m, registry } = await withTopics();
  m.publish('acme/skills', { 'plan/SKILL.md': skillText('terraform-plan') });
  expect((await runOnTerminal(m, 'discover', ['n'])).screen).toContain('terraform (2 sessions)');
  expect(registry.requests).toEqual([]);
  const { status, screen } = await runOnTerminal(m, 'discover', ['y', '9', '1']);
  expect(status).toBe(0);
  expect(screen).toContain('skillmine discover add acme/skills terraform-plan');
  expect(m.journal('pending').map(({ name }) => name)).toContain('terraform-plan');
});
