// Builds dist/. With --types, also the library's declaration files.

import { execSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { generate } from './generate.mjs';

const COMMON = { bundle: true, platform: 'node', target: 'node20.19', logLevel: 'warning' };

/** Bundled, since finding a package's files costs more than running them. The others are loaded only when needed. */
const ON_EVERY_START = [
  '@orama/stemmers',
  'better-sqlite3',
  'commander',
  'diff',
  'fastest-levenshtein',
  'fzstd',
  'ignore',
  'jsonc-parser',
  'node-cron',
  'p-limit',
  'picomatch',
  'porter2',
  'which',
  'write-file-atomic',
  'yaml',
];
/** Each of these takes a tenth of Node's start-up to load. A hook imports them in passing, and seldom calls them. */
const deferBuiltins = {
  name: 'defer built-ins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(?:node:)?(?:crypto|child_process)$/ }, ({ path }) => ({ path, namespace: 'deferred' }));
    onLoad({ filter: /./, namespace: 'deferred' }, async ({ path }) => {
      const functions = Object.entries(await import(path)).filter(
        ([name, value]) => /^[a-z]/.test(name) && typeof value === 'function',
      );
      const defer = ([name]) =>
        `export const ${name} = (...args) => process.getBuiltinModule('${path}').${name}(...args);`;
      return { contents: functions.map(defer).join('') };
    });
  },
};
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

await generate();
rmSync('dist/lib', { recursive: true, force: true });
await Promise.all([buildCommand(), buildLibrary()]);
await import('./build-page.mjs');
if (process.argv.includes('--types')) {
  execSync('tsc -p tsconfig.types.json', { stdio: ['ignore', 2, 2] });
  write('dist/types/package.json', '{ "type": "module" }\n');
}

// One CommonJS file for each program: Node loads that several times faster than the same ES modules. What the
// source imports lazily is still run lazily.
async function buildCommand() {
  const options = {
    ...COMMON,
    format: 'cjs',
    external: ['bindings', ...Object.keys(dependencies).filter((name) => !ON_EVERY_START.includes(name))],
    mainFields: ['module', 'main'],
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "'use strict';var bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
    supported: { 'dynamic-import': false },
  };
  await build({ ...options, entryPoints: ['src/cli/loop-pass.ts', 'src/cli/read-worker.ts'], outdir: 'dist' });
  const compact = { ...options, minifyWhitespace: true, minifySyntax: true, lineLimit: 200 };
  await buildCached('command', { ...compact, entryPoints: ['src/cli/main.ts'] });
  // Reading the whole command and its cache would take longer than all that a hook does.
  const hook = "import { run } from './src/cli/hook.js'; run(process.argv.slice(3));";
  await buildCached('hook', {
    ...options,
    stdin: { contents: hook, resolveDir: '.' },
    minify: true,
    plugins: [deferBuiltins],
  });
  write('dist/package.json', '{ "type": "commonjs" }\n');
  copyFileSync('scripts/launcher.cjs', 'dist/cli.js');
  chmodSync('dist/cli.js', 0o755);
}

async function buildCached(name, options) {
  const { outputFiles } = await build({ ...options, write: false });
  // Escaping what is left of non-ASCII text, in regular expressions and comments, lets the launcher skip decoding.
  const ascii = outputFiles[0].text.replace(
    /[^\0-~]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const source = `(function (require, __filename) {${ascii}\n})`;
  write(`dist/${name}.js`, source);
  write(`dist/${name}.js.cache`, compileWhole(source));
}

/** V8 compiles a function when it is first called, unless told otherwise. It accepts a cache only under its usual flags. */
function compileWhole(source) {
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

async function buildLibrary() {
  await build({
    ...COMMON,
    format: 'esm',
    splitting: true,
    packages: 'external',
    entryPoints: ['src/index.ts'],
    outdir: 'dist/lib',
  });
  write('dist/lib/package.json', '{ "type": "module" }\n');
}

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
