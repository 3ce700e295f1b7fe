// Precision and share found, through the built hook. Usage: node bench/recall.mjs [tuning|held-out] [FILLER_COUNT]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fillerLessons, lessons, measure, promptsOf } from '../test/hooks/labelled.mjs';

const [set = 'held-out', filler = '0'] = process.argv.slice(2);
const home = mkdtempSync(join(tmpdir(), 'skillmine-bench-'));
const state = join(home, '.skillmine', 'state');
const run = (args, input) => execFileSync(process.execPath, ['dist/cli.js', ...args], { env: { HOME: home }, input });
try {
  mkdirSync(state, { recursive: true });
  const stored = [...lessons, ...fillerLessons(Number(filler))];
  writeFileSync(join(state, 'lessons.jsonl'), stored.map((lesson) => `${JSON.stringify(lesson)}\n`).join(''));
  run(['review', 'count']);
  const prompts = promptsOf(set);
  const recalled = prompts.map(({ wanted, prompt }) => {
    const output = String(
      run(['hook', 'codex'], JSON.stringify({ hook_event_name: 'UserPromptSubmit', cwd: home, prompt })),
    );
    const names = stored.filter(({ title }) => output.includes(`### ${title}\\n`)).map(({ name }) => name);
    if ((names.join() || '-') !== wanted) console.log(`wanted ${wanted}, got ${names.join() || '-'}: ${prompt}`);
    return names;
  });
  console.log({ set, stored: stored.length, ...measure(prompts, recalled) });
} finally {
  rmSync(home, { recursive: true });
}
