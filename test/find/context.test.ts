import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contextOf } from '../../src/find/context/context.js';
import { designsIn } from '../../src/read/segment/designs.js';
import { createMachine } from '../support/machine.js';
import { work } from '../support/patterns.js';
import { draft } from '../support/records.js';
import { scratchDir, writeFile, writeProgram } from '../support/scratch.js';

const PASS = { kind: 'command', text: 'npm test' };
const FAIL = { ...PASS, error: '1 failed' };

test.each([
  ['Fix the crash', [FAIL, 'src/cart/sum.ts', PASS], 'intent:debug area:cart shape:systematic-debugging'],
  [
    'Please add coupons',
    ['src/cart/a.test.ts', FAIL, 'src/cart/a.ts', PASS],
    'intent:implement area:cart shape:test-first',
  ],
  ['Refactor the parser', [PASS, 'lib/parse.rb', PASS], 'intent:refactor shape:safe-refactor'],
  ['Cover the edge cases', ['tests/test_a.py'], 'intent:test area:tests'],
  ['Fix the wording', ['README.md'], 'intent:document'],
  ['How does caching work?', [], 'intent:explore'],
  ['Fix the crash', [], ''],
  ['Make it red', ['.claude/worktrees/agent-1/src/theme/a.css'], 'area:theme'],
  ['Make it blue', ['/tmp/x/a.css'], ''],
])('"%s" with %j is tagged "%s"', (request, story, tags) => {
  const steps = story.map((step) => (typeof step === 'string' ? { kind: 'edit', text: step } : step));
  const files = story.filter((step) => typeof step === 'string');
  expect(contextOf({ request, files, steps }, []).join(' ')).toBe(tags);
});

test('a design pattern is named where code declares it, and not where it is mentioned', () => {
  expect(designsIn(['a.ts'], 'export class UserRepository {}\nasync function f() {}')).toEqual(['repository', 'async']);
  expect(designsIn(['a.py'], 'def __enter__(self):')).toEqual(['context-manager']);
  expect(designsIn(['a.ts'], '// Clone the repository, as a factory would.\nnew StringBuilder()')).toEqual([]);
  expect(designsIn(['parse_test.go'], 'sample := `async function f() {}`')).toEqual([]);
  expect(designsIn(['a.md'], 'class UserRepository')).toEqual([]);
});

async function withMental(script, { model = true, excluded = false } = {}) {
  const [cwd, log] = [join(scratchDir(), 'my shop'), join(scratchDir(), 'log')];
  const machine = createMachine({ exclude_projects: excluded ? ['my shop'] : [] }).useModel([draft()]);
  const domains = { Payment: {}, Order: {} };
  if (model) writeFile(join(cwd, '.mental/model.ndjson'), JSON.stringify({ domains }));
  writeFile(join(cwd, 'bunfig.toml'), '');
  const note = `const fs = require('node:fs'); fs.appendFileSync(${JSON.stringify(log)}, [...process.argv.slice(2), ...fs.readdirSync('.')].join(' '));`;
  writeProgram(join(machine.bin, 'mental'), note + script);
  const edits = [{ edit: 'src/payments/recorder.ts', text: 'class CardAdapter {}' }];
  work(machine, edits, { cwd, request: 'Add refunds, and use pnpm' });
  await machine.pass();
  await machine.pass();
  return { tags: machine.candidates()[0]?.tags, calls: existsSync(log) ? readFileSync(log, 'utf8') : '' };
}

const SHOW = "console.log(fs.readFileSync('.mental/model.ndjson', 'utf8'))";

test("a candidate is tagged with its task's context, and mental is asked once", async () => {
  expect(await withMental(SHOW)).toEqual({
    tags: ['pnpm', 'intent:implement', 'domain:payment', 'area:payments', 'design:adapter'],
    calls: 'show --json .mental',
  });
});

test.each([{ model: false }, { excluded: true }])('mental is not run for a project with %j', async (options) => {
  expect((await withMental(SHOW, options)).calls).toBe('');
});

test.each(['process.exit(1)', "console.log('oops')", 'setInterval(() => {}, 1000)'])(
  'a mental that does %s costs only its tags',
  async (script) => {
    expect((await withMental(script)).tags).toEqual(['pnpm', 'intent:implement', 'area:payments', 'design:adapter']);
  },
  20_000,
);
