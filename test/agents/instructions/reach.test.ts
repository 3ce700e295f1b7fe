import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeEntry } from '../../../src/agents/instructions/rule-block.js';
import { installCandidate } from '../../../src/lessons/review/install.js';
import { placeAnew } from '../../../src/lessons/review/misplaced.js';
import { checkLessons } from '../../../src/run/doctor/state.js';
import { hashOf } from '../../../src/store/changes.js';
import { appendRecords } from '../../../src/store/journal.js';
import { getLesson, lessonJournal } from '../../../src/store/lessons.js';
import { setMeta } from '../../../src/store/meta.js';
import { guardRule, paragraphs, renderInFull } from '../../../src/text/render.js';
import { createReviewer, editLesson, moveLesson } from '../../support/review.js';
import { writeFile } from '../../support/scratch.js';

const read = (path) => readFileSync(path, 'utf8');
const faults = async (m) => (await checkLessons(m.workspace())).filter(({ status }) => status !== 'ok');

/** Installs as format 1 did: every field, in the given files, with no regard for what else is there. */
async function installAsReleased(m, form, files, changes = {}) {
  const id = await m.queue(changes);
  await m.call(installCandidate, id, { form: 'memory', scope: 'project' });
  await m.call((store) => {
    const lesson = { ...getLesson(store, id), form, agents: Object.keys(files), revision: 2 };
    const text = form === 'rule' ? guardRule(paragraphs(lesson, '###')) : renderInFull(lesson);
    const targets = Object.entries(files).map(([agent, name]) => {
      const path = join(m.project, name);
      const present = existsSync(path) ? readFileSync(path) : null;
      writeFile(path, form === 'rule' ? writeEntry(path, present, lesson.name, text) : text);
      const [kind, root] = form === 'rule' ? ['entry', m.project] : ['file', dirname(dirname(path))];
      return { kind, agents: [agent], root, path, hash: hashOf(Buffer.from(text)) };
    });
    store.write(() => appendRecords(store, lessonJournal, [{ ...lesson, targets }]));
    setMeta(store, 'conversions', 0);
  });
  return id;
}

test("rules that hide the team's AGENTS.md are found, and moved together", async () => {
  const m = createReviewer();
  const agents = writeFile(join(m.project, 'AGENTS.md'), '# Team\n');
  for (const name of ['one', 'two'])
    await installAsReleased(
      m,
      'rule',
      { claude_code: 'CLAUDE.md', codex: 'AGENTS.md' },
      { name, body: `Say ${name}.` },
    );
  const found = m
    .run('doctor', '--json')
    .json()
    .checks.find(({ name }) => name === 'lessons');
  expect(found).toMatchObject({ status: 'fault', remedy: expect.stringContaining('doctor --mend') });
  expect(found.detail).toContain(`CLAUDE.md keeps Claude Code from reading ${agents}`);
  expect(m.run('doctor', '--mend').stdout).toContain(`two is now in ${agents}`);
  expect([existsSync(join(m.project, 'CLAUDE.md')), existsSync(join(m.project, '.claude'))]).toEqual([false, false]);
  expect(read(agents).match(/Say \w+/g)).toEqual(['Say one', 'Say two']);
  expect(await faults(m)).toEqual([]);
});

test.each([
  ['gets it 2 times', (at) => writeFile(at('CLAUDE.md'), `@AGENTS.md\n${read(at('CLAUDE.md'))}`)],
  ['Codex does not read', (at) => writeFile(at('AGENTS.override.md'), 'Other')],
  ['is missing from', (at) => rmSync(at('CLAUDE.md'))],
])('"%s" is found after the project has changed, and mended', async (cause, change) => {
  const m = createReviewer();
  await m.call(installCandidate, await m.queue(), { form: 'rule', scope: 'project' });
  expect(await faults(m)).toEqual([]);
  change((name) => join(m.project, name));
  expect(await faults(m)).toContainEqual(expect.objectContaining({ detail: expect.stringContaining(cause) }));
  await m.call(placeAnew);
  expect(await faults(m)).toEqual([]);
});

test('what cannot be moved says why, and stays', async () => {
  const m = createReviewer();
  writeFile(join(m.project, 'AGENTS.md'), '- A convention of this team.\n'.repeat(1200));
  await installAsReleased(m, 'rule', { codex: 'AGENTS.md' });
  await installAsReleased(m, 'skill', { claude_code: '.claude/skills/init/SKILL.md' }, { name: 'init' });
  expect(await m.call(placeAnew)).toEqual([]);
  expect(await faults(m)).toMatchObject([
    { detail: expect.stringContaining('32,768'), remedy: expect.stringContaining('no safe place') },
    { detail: expect.stringContaining('built-in'), remedy: expect.stringContaining('Rename') },
  ]);
});

test('an old skill is left alone by a pin, has its $1 mended, and is known after a formatter', async () => {
  const m = createReviewer();
  const [first, second] = ['a', 'b'].map((name) => `.claude/skills/${name}/SKILL.md`);
  const id = await installAsReleased(m, 'skill', { claude_code: first }, { name: 'a', body: 'Run `echo "$1"`.' });
  await m.call(editLesson, id, { pinned: true });
  expect(read(join(m.project, first))).toContain('source: skillmine');
  await m.call(placeAnew);
  expect(read(join(m.project, first))).toContain('"\\$1"');

  const other = await installAsReleased(m, 'skill', { claude_code: second }, { name: 'b' });
  writeFile(join(m.project, second), read(join(m.project, second)).replaceAll('"', "'"));
  await m.call(moveLesson, other, 'delete');
  expect(existsSync(join(m.project, second))).toBe(false);
});
