// Each hook's time against `node -e 0`, with 10,000 lessons, 300 known folders and a config with exclusions.
// Usage: node bench/hook.mjs [ROUNDS] [CONFIG_JSON] [OTHER_CLI]. OTHER_CLI is another build, to compare prompts with.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fillerLessons, lessons, lessonWith } from '../test/hooks/labelled.mjs';

const CONFIG = {
  sources: ['claude_code', 'codex'],
  schedule: '0 */2 * * *',
  exclude_projects: ['~/work/secret', 'client-x'],
  redact_patterns: ['ACME-\\d+'],
};
const [rounds = '40', config = JSON.stringify(CONFIG), otherCli] = process.argv.slice(2);
/** An agent makes many tool calls for each prompt. */
const MAX_RATIO = { tool: 2, other: 2.5 };
const CHECKS = [
  { require: 'make lint', before: 'git push' },
  { require: 'make test', before: 'stop' },
  { forbid: 'git commit --amend' },
  { forbid_edit: 'src/generated/**' },
];

const root = mkdtempSync(join(tmpdir(), 'skillmine-bench-'));
const cwd = join(root, 'shop');
const prompt = (text) => ({ hook_event_name: 'UserPromptSubmit', prompt: text });
const shell = (when, command) => ({ hook_event_name: `${when}ToolUse`, tool_name: 'Bash', tool_input: { command } });
const edit = (when, file) => ({
  hook_event_name: `${when}ToolUse`,
  tool_name: 'Edit',
  tool_input: { file_path: join(cwd, file) },
});
const rollout = join(root, 'rollout.jsonl');
const PUSH = 'git add -A && git commit -m "Fix the total" && git push';
const paste = readFileSync('docs/models.md', 'utf8').repeat(13);
const inCodex = (event) => ({ ...event, agent: 'codex', tool_use_id: 'lint', transcript_path: rollout });
/** Each with what its answer must hold, since a hook that fails is fast and exits 0 too. */
const CASES = [
  ['session start', { hook_event_name: 'SessionStart' }, 'pending'],
  ['prompt, nothing fits', prompt('Explain how this parser treats nested quotes'), ''],
  ['prompt, injected', prompt('Write an alembic migration that adds a column to the orders table'), 'downgrade'],
  ['prompt, Chinese', prompt('帮我写一个数据库迁移，给订单表加字段'), 'pg_dump'],
  ['prompt, long paste', prompt(`Deploy this to staging.\n${paste}`), 'healthz'],
  ['before a command, allowed', shell('Pre', 'git status --short | head -20'), ''],
  ['before an edit, blocked', edit('Pre', 'src/generated/api.ts'), 'deny'],
  ['after an edit', edit('Post', 'src/cart.ts'), ''],
  ['before a push, blocked', shell('Pre', PUSH), 'deny'],
  ['after the lint', shell('Post', 'make lint 2>&1 | tail -5'), ''],
  ['Codex, after an edit', inCodex(edit('Post', 'src/cart.ts')), ''],
  ['Codex, after a failed lint', inCodex(shell('Post', 'make lint')), ''],
  ['Codex, before a push, blocked', inCodex(shell('Pre', PUSH)), 'deny'],
  ['stop, blocked', { hook_event_name: 'Stop', last_assistant_message: 'It should work now. '.repeat(50) }, 'block'],
];

const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const node = (home, args, options) => String(execFileSync(process.execPath, args, { env: { HOME: home }, ...options }));

function fillHome(name, cli) {
  const home = join(root, name);
  const state = join(home, '.skillmine', 'state');
  mkdirSync(state, { recursive: true });
  const guard = { mode: 'forbidden_terms', forbidden_terms: ['should work'] };
  const stored = [
    ...lessons,
    lessonWith({ name: 'verify', response_guard: guard, check: CHECKS }),
    ...fillerLessons(10_000),
  ];
  const aliases = Array.from({ length: 300 }, (_, at) => ({
    v: 1,
    project: `example.com/acme/app-${at % 30}`,
    kind: 'folder',
    value: join(root, `app-${at % 30}.worktrees`, `branch-${at}`),
    by: 'path',
  }));
  writeFileSync(join(state, 'lessons.jsonl'), jsonl(stored));
  writeFileSync(join(state, 'projects.jsonl'), jsonl(aliases));
  writeFileSync(join(state, '..', 'config.json'), config);
  node(home, [cli, 'review', 'count']);
  writeFileSync(join(state, 'pending.jsonl'), '{}\n');
  return (event) => ({ home, args: [cli, 'hook', event.agent ?? 'claude_code'] });
}

/** Codex's exit statuses are only in its transcript. This one has 10 MB, and ten commands since the last edit. */
function writeRollout() {
  const record = (item) => ({ type: 'event_msg', payload: { type: 'item_completed', item } });
  const ran = (id, command, code) =>
    record({
      type: 'CommandExecution',
      id,
      command: ['sh', '-c', command],
      cwd,
      exit_code: code,
      stdout: 'ok\n'.repeat(2500),
    });
  const reads = (length) => Array.from({ length }, (_, at) => ran(`read-${at}`, `rg -n total src/part-${at}.ts`, 0));
  writeFileSync(
    rollout,
    jsonl([...reads(1000), record({ type: 'FileChange' }), ...reads(9), ran('lint', 'make lint', 2)]),
  );
}

try {
  mkdirSync(cwd);
  writeRollout();
  execFileSync('mkfifo', [join(root, 'pipe')]);
  const pipe = openSync(join(root, 'pipe'), 'r+');
  execFileSync('git', ['init', '-q', cwd]);
  execFileSync('git', ['-C', cwd, 'remote', 'add', 'origin', 'git@example.com:acme/shop.git']);
  const [own, other] = [fillHome('own', 'dist/cli.js'), otherCli && fillHome('other', otherCli)];
  const runs = [
    { name: 'node -e 0', home: root, args: ['-e', '0'], expected: '' },
    ...CASES.flatMap(([name, event, expected]) => [
      { name, ...own(event), event, expected, limit: event.tool_name ? MAX_RATIO.tool : MAX_RATIO.other },
      ...(other && event.prompt ? [{ name: `${name} (other)`, ...other(event), event, expected }] : []),
    ]),
  ].map((run) => ({ ...run, times: [] }));

  // Interleaved, so that other load falls on all cases alike. The tool calls of a round are one session's.
  for (let round = 0; round < Number(rounds); round += 1) {
    for (const { name, home, args, event, expected, times } of runs) {
      const input = JSON.stringify({ ...event, session_id: `${round}-${event?.tool_name ? 'tools' : name}`, cwd });
      // Codex gives a hook a pipe as stdin. Claude Code gives it a socket, as Node does, and that takes longer to open.
      const hasPipe = event?.agent === 'codex';
      if (hasPipe) writeFileSync(pipe, input);
      const start = performance.now();
      const output = node(home, args, hasPipe ? { stdio: [pipe] } : { input: event && input });
      times.push(performance.now() - start);
      if (!output.includes(expected)) throw new Error(`${name}: unexpected answer "${output}"`);
    }
  }
  const results = runs.map(({ name, limit = Infinity, times }) => {
    times.sort((a, b) => a - b);
    return { name, limit, median: times[times.length >> 1], least: times[0] };
  });
  const [floor] = results;
  const show = (result, key) => `${result[key].toFixed(1)} ms, ${(result[key] / floor[key]).toFixed(2)}x`;
  console.table(
    Object.fromEntries(
      results.map((each) => [each.name, { median: show(each, 'median'), least: show(each, 'least') }]),
    ),
  );
  if (results.some(({ median, limit }) => median > floor.median * limit)) process.exitCode = 1;
} finally {
  rmSync(root, { recursive: true });
}
