import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installCandidate } from '../../../src/lessons/review/install.js';
import { jsonl } from '../../support/records.js';
import { candidateFor, createReviewer, moveLesson } from '../../support/review.js';
import { scratchDir, writeFile } from '../../support/scratch.js';

const read = (path) => readFileSync(path, 'utf8');

test('an export is committed, holds nothing local, and respects what teammates wrote', async () => {
  const [m, mate] = [createReviewer(), createReviewer()];
  const folder = join(scratchDir(), 'team skills');
  const git = (...args) => execFileSync('git', args, { cwd: folder, env: m.env, encoding: 'utf8' });
  const id = await m.queue({
    body: `Run ${m.project}/bin/x with ${m.home}/notes, /Users/kim/a and C:\\Users\\kim\\b.`,
  });
  await m.call(installCandidate, id);
  expect(m.run('export', folder).json()).toMatchObject({
    skills: ['use-pnpm'],
    commit: git('rev-parse', 'HEAD').trim(),
  });
  expect(read(join(folder, 'skills/use-pnpm/SKILL.md'))).toContain('Run <project>/bin/x with ~/notes, ~/a and ~\\b.');
  expect(git('log', '-p')).not.toMatch(/no, pnpm here|a home|kim/);
  expect(m.run('export', folder).json().commit).toBeNull();

  for (const name of ['use-pnpm', 'theirs']) await mate.call(installCandidate, await mate.queue({ id: name, name }));
  expect(mate.run('export', folder).json()).toMatchObject({ skills: ['theirs'], skipped: [{ name: 'use-pnpm' }] });
  git('add', writeFile(join(folder, 'draft.txt'), 'not ready'));
  await m.call(moveLesson, id, 'archive');
  expect(m.run('export', folder).json().removed).toEqual(['use-pnpm']);
  expect(git('ls-tree', '-r', '--name-only', 'HEAD')).toBe('catalog.json\nskills/theirs/SKILL.md\n');

  const edited = writeFile(join(folder, 'skills/theirs/SKILL.md'), 'by hand');
  expect([mate.run('export', folder).json().skipped.length, read(edited)]).toEqual([1, 'by hand']);
});

test('import brings over candidates, decisions and config once, and says what it dropped', () => {
  const m = createReviewer({ max_pending: 9 });
  const old = (name, project = '-work-shop') => {
    const { v, scope, occurrences, evidence, ...fields } = candidateFor(project, {
      id: `id-${name}`,
      name,
      created: '2026-01-05T10:00:00',
    });
    return fields;
  };
  const put = (name, text) => writeFile(m.at('.claude/skill-extractor', name), text);
  const path = writeFile(
    m.at('.claude/skills/kept/SKILL.md'),
    '---\nname: kept\ndescription: Mine\n---\nEdited by hand\n',
  );
  put(
    'state/candidates.jsonl',
    `\ufeff${jsonl([...['kept', 'bad', 'open', 'weak'].map((name) => old(name)), old('private', '-work-acme-api'), { id: 'x' }])}{"torn`,
  );
  put('state/pending.json', JSON.stringify([old('open')]));
  const ts = '2026-01-06T09:00:00';
  put(
    'state/decisions.jsonl',
    jsonl([
      { id: 'id-kept', name: 'kept', action: 'install', path, ts },
      { id: 'id-bad', action: 'reject', comment: 'vague', ts },
    ]),
  );
  put(
    'config.json',
    JSON.stringify({
      min_user_chars: 300,
      max_segments_per_run: 3,
      max_pending: 5,
      exclude_projects: ['work/acme'],
      min_utility: 'high',
    }),
  );

  const { dropped, ...counts } = m.run('import').json();
  expect(counts).toMatchObject({
    candidates: 4,
    pending: 1,
    decisions: 2,
    lessons: 1,
    config: ['exclude_projects'],
  });
  expect(dropped.join('\n')).toMatch(
    /min_user_chars.*config set max_calls_per_run '3'.*max_pending.*min_utility.*not JSON.*no id, body.*excluded/s,
  );
  expect(m.workspace().config).toMatchObject({ max_calls_per_run: 8, max_pending: 9 });
  expect(m.run('lessons').json()).toMatchObject([{ body: 'Edited by hand', targets: [{ path, state: 'intact' }] }]);
  expect(m.run('import').json()).toMatchObject({ candidates: 0, decisions: 0, config: [] });
  expect(m.run('review', 'count').json()).toEqual({ scratch: 4, pending: 1, installed: 1, decided: 2 });
  expect([m.run('review', 'undo').status, existsSync(path)]).toEqual([1, true]);
  expect(m.run('review', 'install', 'weak').status).toBe(0);
});

function extractorHome(m, candidate) {
  const { v, scope, occurrences, evidence, ...old } = candidateFor('-work-shop', candidate);
  writeFile(m.at('.claude/skill-extractor/state/candidates.jsonl'), jsonl([old]));
}

test('a skill whose folder skill-extractor named with repeated hyphens is adopted where it is', () => {
  const m = createReviewer();
  const name = 'fix-oom----webpack-build';
  extractorHome(m, { id: 'a1', name });
  const path = writeFile(m.at('.claude/skills', name, 'SKILL.md'), `---\nname: ${name}\ndescription: d\n---\nText\n`);
  writeFile(
    m.at('.claude/skill-extractor/state/decisions.jsonl'),
    jsonl([{ id: 'a1', name, action: 'install', path }]),
  );
  expect(m.run('import').json().dropped.join()).not.toContain('archived');
  expect(m.run('lessons').json()).toMatchObject([{ status: 'active', targets: [{ path, state: 'intact' }] }]);
  expect([m.run('lessons', 'archive', 'a1').status, existsSync(path)]).toEqual([0, false]);
});

test('import finds the config in the checkout, keeps out what its slugs name, and tells of the old timer', async () => {
  const m = createReviewer();
  m.useModel([]);
  extractorHome(m, {});
  writeFile(m.at('checkout/config.json'), JSON.stringify({ exclude_projects: ['acme-billing-api'] }));
  writeFile(m.at('.claude/skill-extractor/extension-config.json'), JSON.stringify({ repo: m.at('checkout') }));
  writeFile(m.at('Library/LaunchAgents/ai.surenode.skill-extractor.plist'), '');
  expect(m.run('import').json()).toMatchObject({
    config: ['exclude_projects'],
    notes: [expect.stringContaining('launchctl unload')],
  });
  m.correct('the secret ledger', { cwd: '/work/acme/billing_api' });
  m.correct('use pnpm');
  await m.pass();
  expect(m.prompts().join()).toContain('use pnpm');
  expect(m.prompts().join()).not.toContain('secret ledger');
});

test('skillmine’s own state is refused, whole or in part, and nothing is taken from it', async () => {
  const [m, other] = [createReviewer(), createReviewer({ exclude_projects: ['acme'] })];
  await other.queue();
  const copy = scratchDir();
  writeFile(join(copy, 'candidates.jsonl'), read(join(other.paths.state, 'candidates.jsonl')));
  for (const folder of [other.paths.home, other.paths.state, copy, m.paths.home])
    expect(m.run('import', folder)).toMatchObject({ status: 1, stderr: expect.stringContaining('skillmine export') });
  expect([m.candidates(), m.workspace().config.exclude_projects]).toEqual([[], []]);
});
