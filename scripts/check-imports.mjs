// Enforces the import rule of docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** A folder may import only from the rows above its own. */
const LAYERS = [
  ['model'],
  ['text', 'system'],
  ['shell', 'redact'],
  ['project'],
  ['segment', 'forget'],
  ['tail'],
  ['config'],
  ['risk', 'forms'],
  ['store'],
  ['check', 'connect'],
  ['backends', 'score'],
  ['recur', 'inventory'],
  ['mine'],
  ['review'],
  ['track'],
  ['propose'],
  ['hooks', 'capture', 'share'],
  ['pass'],
  ['daemon'],
  ['doctor'],
  ['web'],
  ['cli', 'index'],
];
/** All that an adapter may import. */
const FOR_ADAPTERS = ['model', 'text', 'system', 'shell', 'project'];
const IMPORT = /(?:\bfrom |\bimport ?\(?)'(\.[^']*|better-sqlite3|execa|which|node:child_process)'/g;

const TYPE_OF_PACKAGE = /import type .* from '[^.].*|typeof import\('[^.].*/g;

const partOf = (path) => (path.startsWith('src/') ? path.split(/[/.]/)[1] : path.split('/')[0]);
const layerOf = (part) => LAYERS.findIndex((layer) => layer.includes(part));

function isAllowed(from, to) {
  if (to === from || to === 'state') return true;
  if (to === 'better-sqlite3') return from === 'store' || from === 'adapters';
  if (/^(?:execa|which|node:child_process)$/.test(to)) return from === 'system';
  if (to === 'adapters') return from === 'cli' || from === 'index';
  return from === 'adapters' ? FOR_ADAPTERS.includes(to) : layerOf(to) >= 0 && layerOf(to) < layerOf(from);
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
    .filter((target) => !isAllowed(partOf(file), partOf(target)))
    .map((target) => `imports ${target}`);
  if (partOf(file) !== 'store' && /\bstore\.(?:sql|db)\b/.test(source)) faults.push('holds SQL');
  for (const fault of faults) {
    console.error(`${file} ${fault}, which docs/architecture.md does not allow.`);
    process.exitCode = 1;
  }
}
