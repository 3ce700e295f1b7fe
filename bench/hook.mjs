// Each hook's time against `node -e 0`, with 10,000 lessons stored. Usage: node bench/hook.mjs [ROUNDS] [CONFIG_JSON]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fillerLessons, lessons, lessonWith } from '../test/hooks/labelled.mjs';

const [rounds = '40', config = '{}'] = process.argv.slice(2);
const MAX_RATIO = 2;
const prompt = (text) => ({ hook_event_name: 'UserPromptSubmit', prompt: text });
const paste = readFileSync('docs/models.md', 'utf8').repeat(13);
/** Each with what its answer must hold, since a hook that fails is fast and exits 0 too. */
const CASES = [
  ['node -e 0'],
  ['session start', { hook_event_name: 'SessionStart' }, 'pending'],
  ['prompt, nothing fits', prompt('Explain how this parser treats nested quotes'), ''],
  ['prompt, injected', prompt('Write an alembic migration that adds a column to the orders table'), 'downgrade'],
  ['prompt, Chinese', prompt('帮我写一个数据库迁移，给订单表加字段'), 'pg_dump'],
  ['prompt, long paste', prompt(`Deploy this to staging.\n${paste}`), 'healthz'],
  ['stop, blocked', { hook_event_name: 'Stop', last_assistant_message: 'It should work now. '.repeat(50) }, 'block'],
];

const home = mkdtempSync(join(tmpdir(), 'skillmine-bench-'));
const state = join(home, '.skillmine', 'state');
const node = (args, input) => String(execFileSync(process.execPath, args, { env: { HOME: home }, input }));
try {
  mkdirSync(state, { recursive: true });
  const guard = lessonWith({
    name: 'verify',
    response_guard: { mode: 'forbidden_terms', forbidden_terms: ['should work'] },
  });
  const stored = [...lessons, guard, ...fillerLessons(10_000)];
  writeFileSync(join(state, 'lessons.jsonl'), stored.map((lesson) => `${JSON.stringify(lesson)}\n`).join(''));
  writeFileSync(join(state, '..', 'config.json'), config);
  node(['dist/cli.js', 'review', 'count']);
  writeFileSync(join(state, 'pending.jsonl'), '{}\n');

  const times = CASES.map(() => []);
  // Interleaved, so that other load falls on all cases alike.
  for (let round = 0; round < Number(rounds); round += 1) {
    for (const [index, [name, event, expected = '']] of CASES.entries()) {
      const input = JSON.stringify({ ...event, session_id: `${round}-${index}`, cwd: home });
      const start = performance.now();
      const output = node(event ? ['dist/cli.js', 'hook', 'claude_code'] : ['-e', '0'], input);
      times[index].push(performance.now() - start);
      if (!output.includes(expected)) throw new Error(`${name}: unexpected answer "${output}"`);
    }
  }
  const sorted = times.map((each) => each.sort((a, b) => a - b));
  const [medians, least] = [sorted.map((each) => each[each.length >> 1]), sorted.map((each) => each[0])];
  const show = (values, index) => `${values[index].toFixed(1)} ms, ${(values[index] / values[0]).toFixed(2)}x`;
  console.table(
    Object.fromEntries(
      CASES.map(([name], index) => [name, { median: show(medians, index), least: show(least, index) }]),
    ),
  );
  if (medians.some((median) => median > medians[0] * MAX_RATIO)) process.exitCode = 1;
} finally {
  rmSync(home, { recursive: true });
}
