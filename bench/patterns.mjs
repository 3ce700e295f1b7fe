// Usage: node bench/patterns.mjs. Times the search for sequences over made-up histories of doubling size.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
// Beside the built command, from where the shipped files and the packages are found.
const outfile = join(root, 'dist', 'bench-patterns.mjs');
const modules = [
  'find/sequences/update',
  'store/open',
  'store/findings',
  'store/sessions',
  'config/load',
  'config/paths',
];
const contents = modules.map((name) => `export * from './src/${name}.ts';`).join('');
await build({
  stdin: { contents, resolveDir: root },
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
  outfile,
});
const lib = await import('../dist/bench-patterns.mjs');
rmSync(outfile);

const TASKS_PER_SESSION = 5;
const SESSIONS_PER_PROJECT = 25;

/** Everyday work, commands that never recur, a procedure for each project, and one that all projects share. */
function stepsOf(session, task) {
  const project = Math.floor(session / SESSIONS_PER_PROJECT);
  const own = [
    [`./export-${project}.sh ${session}.csv`, `./load-${project}.sh ${session}.csv`],
    [`node scripts/try-${session}.js`],
    [`npm version 1.${session}.0`, 'npm run build', `npm publish && git tag v1.${session}.0`],
    [`./probe-${session}.sh --fast`, 'gh pr view --json state'],
    ['npm run fmt', 'npm run lint', 'npm run typecheck'],
  ][task];
  const commands = ['npm test 2>&1 | tail -20', ...own, `git add -A && git commit -m "Change ${session}"`, 'git push'];
  return [{ kind: 'edit', text: `src/part${session}.ts` }, ...commands.map((text) => ({ kind: 'command', text }))];
}

function addSession(store, session) {
  for (let task = 0; task < TASKS_PER_SESSION; task += 1) {
    const place = {
      agent: 'codex',
      origin: 'codex',
      session: `s${session}`,
      project: { id: 'p', path: '/p' },
      file: `${session}`,
      offset: task,
      time: null,
    };
    const facts = { extent: 1, outcome: 'meh', measured: 0.5, reason: '', toolCalls: 9, toolErrors: 0, request: '' };
    lib.saveTask(
      store,
      { id: `${session}.${task}`, ...place, ...facts, skills: [], files: [], steps: stepsOf(session, task) },
      0,
    );
  }
}

async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 100) / 10;
}

const rows = [];
for (const sessions of [1000, 2000, 4000, 8000]) {
  const home = mkdtempSync(join(tmpdir(), 'skillmine-bench-'));
  const host = { home, env: {}, now: Date.now };
  const paths = lib.pathsFor(host);
  const workspace = { host, paths, config: lib.loadConfig(host, paths) };
  await lib.withStore(workspace, async (store) => {
    store.write(() => {
      for (let session = 0; session < sessions; session += 1) addSession(store, session);
    });
    const first = await cpuMs(() => lib.updatePatterns(store, workspace));
    store.write(() => addSession(store, sessions));
    const next = await cpuMs(() => lib.updatePatterns(store, workspace));
    const idle = await cpuMs(() => lib.hasPatternWork(store, workspace.config.min_occurrences));
    const found = store.sql('SELECT count(*) FROM sequences').pluck().get();
    rows.push({ sessions, found, 'first search, ms': first, 'one more session, ms': next, 'idle, ms': idle });
  });
  rmSync(home, { recursive: true });
}
console.table(rows);
