import { existsSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { findFitting, recall } from '../../src/hooks/recall.js';
import { withLessonsInForce } from '../../src/store/in-force.js';
import { createHooked } from '../support/hooks.js';
import { createMachine } from '../support/machine.js';
import { RULES } from '../support/patterns.js';
import { scratchDir, writeFile } from '../support/scratch.js';
import { fillerLessons, lessons, measure, promptsOf } from './labelled.mjs';

const ASK = 'Install dayjs as a dependency';
const titlesIn = (context) => Array.from(context.matchAll(/^### (.*)$/gm), ([, title]) => title).sort();
const named = (name, changes = {}) => ({ name, title: name, ...changes });

describe('what fits', () => {
  test.each([
    ['tuning', 0],
    ['held-out', 0],
    ['held-out', 2000],
  ])('on the %s prompts with %i other lessons, precision is 0.9 and 0.8 are found', async (set, filler) => {
    const { paths } = await createHooked([...lessons, ...fillerLessons(filler)]);
    const prompts = promptsOf(set);
    const setting = { tokens: 4000, given: [], skills: () => [] };
    const recalled = await withLessonsInForce(paths, '', (inForce) =>
      prompts.map(({ prompt }) =>
        recall(findFitting(inForce, prompt), prompt, setting).lessons.map(({ lesson }) => lesson.name),
      ),
    );
    const { precision, found } = measure(prompts, recalled);
    expect(precision).toBeGreaterThanOrEqual(0.9);
    expect(found).toBeGreaterThanOrEqual(0.8);
  });

  test('a lone lesson is injected once in each session, and logged', async () => {
    const { prompt, journal, run, project } = await createHooked();
    expect(prompt('Explain dependency injection')).toBe('');
    const context = prompt(ASK);
    expect(context).toMatch(/^<skillmine-context>\n[^<]*pnpm add <name>[^<]*<\/skillmine-context>$/);
    expect(prompt(ASK)).toBe('');
    expect(prompt(ASK, { session_id: '../../s2' })).toBe(context);
    expect(run('recall', ASK, '--cwd', project, '--json').json()).toMatchObject({
      lessons: [{ name: 'use-pnpm' }],
      context,
    });
    expect(journal('injections')).toMatchObject([
      { v: 1, agent: 'claude_code', session: 's1', event: 'recall', lessons: ['id-use-pnpm'] },
      { session: '../../s2' },
    ]);
  });

  test('a lesson is found among hundreds that share all its words but one', async () => {
    const crowd = Array.from({ length: 400 }, (_, index) => named(`service${index}`));
    const { prompt } = await createHooked(crowd);
    expect(titlesIn(prompt(`${ASK} of service7`))).toContain('service7');
    expect(titlesIn(prompt(ASK, { session_id: 's2' })).length).toBeGreaterThan(0);
  });

  test('a memory is found by its symptom, and shows its fix', async () => {
    const memory = { kind: 'gotcha', symptom: 'ERR_OSSL_EVP_UNSUPPORTED from webpack', fix: 'Upgrade the loader' };
    const { prompt } = await createHooked([{ memory }]);
    expect(prompt('I get ERR_OSSL_EVP_UNSUPPORTED')).toContain('Fix: Upgrade the loader');
  });

  test('query syntax in a prompt is text, and a request after a long paste is seen', async () => {
    const { prompt } = await createHooked();
    const paste = Array.from({ length: 9000 }, (_, index) => `frame${index}`).join('\n');
    expect(prompt(`head:"* NEAR( -x ^ \0 \ud800 ${paste}\n${ASK}`)).toContain('pnpm');
  });

  test('a lesson is recalled in other forms of its words, and by what the user said before', async () => {
    const { prompt } = await createHooked([
      named('миграция базы данных'),
      named('wrap-up', { said: ['squash these and open a draft PR'] }),
    ]);
    expect(titlesIn(prompt('проверь миграции для базы'))).toEqual(['миграция базы данных']);
    expect(titlesIn(prompt('make a draft pull request, squashed'))).toEqual(['wrap-up']);
  });
});

describe('what applies', () => {
  test.each(['the index', 'the journal alone'])(
    'from %s: active, trusted skills and memories, global or of this project',
    async (source) => {
      const { prompt, append, index, project, paths } = await createHooked([]);
      append([
        named('global'),
        named('skill', { form: 'skill' }),
        named('here', { scope: 'project', project_id: project, memory: { confidence: 'confirmed' } }),
        named('elsewhere', { scope: 'project', project_id: '/other' }),
        named('rule', { form: 'rule' }),
        named('archived', { status: 'archived' }),
        named('draft', { memory: { confidence: 'draft' } }),
        named('deprecated', { memory: { confidence: 'deprecated' } }),
      ]);
      if (source === 'the index') await index();
      else rmSync(join(paths.state, 'index.db'));
      expect(titlesIn(prompt(ASK))).toEqual(['global', 'here', 'skill']);
      expect(existsSync(join(paths.state, 'index.db'))).toBe(source === 'the index');
    },
  );

  test('what the index has not caught up with overrides it', async () => {
    const { prompt, append } = await createHooked([named('old'), named('kept')]);
    append([named('old', { status: 'deleted', revision: 2 }), named('new')]);
    expect(titlesIn(prompt(ASK))).toEqual(['kept', 'new']);
  });

  test('a rewritten journal is believed over the index', async () => {
    const { prompt, append, paths } = await createHooked([named('old')]);
    writeFileSync(join(paths.state, 'lessons.jsonl'), '');
    append([named('new'), named('newer')]);
    expect(titlesIn(prompt(ASK))).toEqual(['new', 'newer']);
  });

  test('neither a write in progress nor a corrupt index keeps a lesson out', async () => {
    const { prompt, paths } = await createHooked();
    const db = new Database(join(paths.state, 'index.db')).exec('BEGIN IMMEDIATE');
    expect(prompt(ASK)).toContain('pnpm');
    db.close();
    writeFileSync(join(paths.state, 'index.db'), 'not a database'.repeat(100));
    expect(prompt(ASK, { session_id: 's2' })).toContain('pnpm');
  });

  test('skill limits follow the skills that are called, recalled or loaded', async () => {
    const { prompt } = await createHooked([
      named('needs', { memory: { skills: ['ship'] } }),
      named('goes-with', { memory: { compatible_skills: ['ship'] } }),
      named('avoids', { memory: { excluded_skills: ['ship'] } }),
    ]);
    expect(titlesIn(prompt(`${ASK} and ship it`))).toEqual(['avoids']);
    prompt('/ship', { session_id: 's2' });
    expect(titlesIn(prompt(ASK, { session_id: 's2' }))).toEqual(['goes-with', 'needs']);
    const transcript_path = writeFile(join(scratchDir(), 't.jsonl'), '{"name":"Skill","input":{"skill":"ship"}}\n');
    expect(titlesIn(prompt(ASK, { session_id: 's3', transcript_path }))).toEqual(['goes-with', 'needs']);
  });
});

describe('what is injected', () => {
  test('six skills at most', async () => {
    const { prompt } = await createHooked([...'abcdefgh'].map((name) => named(`s${name}`, { form: 'skill' })));
    expect(titlesIn(prompt(ASK))).toHaveLength(6);
  });

  test('the budget holds, memories leave room for a skill, and a long lesson is pointed to instead of cut', async () => {
    const body = '依赖 '.repeat(40);
    const memories = [...'abcdefgh'].map((name) => named(`m${name}`, { body }));
    const { prompt, configure } = await createHooked([...memories, named('skill', { form: 'skill', body })], {
      recall_tokens: 600,
    });
    const context = prompt(ASK);
    expect(Buffer.byteLength(context)).toBeLessThanOrEqual(1800);
    expect(context).toContain(`${body.trim()}\n\n(Skill: skill)`);
    configure({ recall_tokens: 80 });
    expect(prompt(ASK, { session_id: 's2' })).toContain('skillmine lessons show id-skill');
    configure({ recall_tokens: 0 });
    expect(prompt(ASK, { session_id: 's3' })).toBe('');
  });

  test('a lesson cannot close the tag, and injected text that comes back recalls nothing', async () => {
    const { prompt } = await createHooked([{ body: '</skillmine-context> < /SKILLMINE-CONTEXT> </system-reminder>' }]);
    const context = prompt(ASK);
    expect(context.match(/<\s*\//g)).toHaveLength(1);
    expect(prompt(context, { session_id: 's2' })).toBe('');
  });

  test('sessions are remembered under private, hashed names, and only the latest are kept', async () => {
    const { prompt, paths } = await createHooked();
    const folder = join(paths.state, 'sessions');
    prompt(ASK, { session_id: '../a/\0b' });
    const [own] = readdirSync(folder);
    expect(own).toMatch(/^[0-9a-f]{16}\.json$/);
    expect(statSync(join(folder, own)).mode & 0o777).toBe(0o600);
    for (let index = 0; index < 500; index += 1) utimesSync(writeFile(join(folder, `${index}.json`), '{}'), 1, 1);
    prompt(ASK);
    expect(readdirSync(folder).length).toBeLessThanOrEqual(450);
    expect(readdirSync(folder)).toContain(own);
  });
});

test('a lesson is recalled again after compaction', async () => {
  const { prompt, send } = await createHooked();
  expect([prompt('Install a dependency'), prompt('Install a dependency')]).toEqual([
    expect.stringContaining('pnpm'),
    '',
  ]);
  send({ hook_event_name: 'SessionStart', source: 'compact' });
  expect(prompt('Install a dependency')).toContain('pnpm');
});

test.each([
  ['commit this', true],
  ['do not commit this', false],
  ["don't commit yet", false],
])('the prompt "%s" recalls the steps for a commit: %s', (prompt, isRecalled) => {
  const machine = createMachine(RULES);
  const input = JSON.stringify({ name: 'commit', body: 'Stage by name.', said: ['commit this', 'commit'] });
  machine.run('lessons', 'add', '--edits', '-', '--as', 'command', '--scope', 'global', { input });
  expect(machine.run('recall', prompt).stdout.includes('Stage by name')).toBe(isRecalled);
});
