// Enforces the import rule of docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** A folder of src/ may import only from those before it. */
const ORDER = [
  'core',
  'text',
  'read',
  'config',
  'store',
  'agents',
  'find',
  'mine',
  'lessons',
  'hooks',
  'run',
  'web',
  'cli',
];
/** All that an adapter may import. */
const FOR_ADAPTERS = ['src/core/', 'src/text/', 'src/read/project/'];
const IMPORT = /(?:\bfrom |\bimport ?\(?)'(\.[^']*|better-sqlite3|execa|which|node:child_process)'/g;

const TYPE_OF_PACKAGE = /import type .* from '[^.].*|typeof import\('[^.].*/g;

const partOf = (path) => (path.startsWith('src/') ? path.split(/[/.]/)[1] : path.split('/')[0]);

function isAllowed(file, target) {
  const [from, to] = [partOf(file), partOf(target)];
  if (to === from || to === 'state') return true;
  if (to === 'better-sqlite3') return from === 'store' || from === 'adapters';
  if (/^(?:execa|which|node:child_process)$/.test(to)) return file.startsWith('src/core/system/');
  if (from === 'index') return to !== 'cli';
  if (to === 'adapters') return from === 'cli';
  if (from === 'adapters') return FOR_ADAPTERS.some((folder) => target.startsWith(folder));
  return ORDER.includes(to) && ORDER.indexOf(to) < ORDER.indexOf(from);
}

const files = ['src', 'adapters']
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name.replaceAll('\\', '/')}`),
  )
  .filter((path) => path.endsWith('.ts'));
for (const file of files) {
  const source = readFileSync(file, 'utf8');
  const faults = [...source.replace(TYPE_OF_PACKAGE, '').matchAll(IMPORT)]
    .map(([, target]) => (target.startsWith('.') ? posix.join(posix.dirname(file), target) : target))
    .filter((target) => !isAllowed(file, target))
    .map((target) => `imports ${target}`);
  if (partOf(file) !== 'store' && /\bstore\.(?:sql|db)\b/.test(source)) faults.push('holds SQL');
  for (const fault of faults) {
    console.error(`${file} ${fault}, which docs/architecture.md does not allow.`);
    process.exitCode = 1;
  }
}
