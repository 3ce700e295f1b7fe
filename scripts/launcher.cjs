#!/usr/bin/env node
// Becomes dist/cli.js. It runs the bundled command from V8's code cache: parsing the bundle would take longer
// than all else that a hook does. Under another Node than the one that built it, V8 ignores the cache.
const { readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const parts = new Map();

function load(id) {
  if (!id.startsWith('./')) return require(id);
  if (!parts.has(id)) {
    const filename = `${__dirname}${id.slice(1)}`;
    const script = new Script(readFileSync(filename, 'latin1'), {
      filename,
      cachedData: readFileSync(`${filename}.cache`),
    });
    parts.set(id, {});
    script.runInThisContext()(load, filename, parts.get(id));
  }
  return parts.get(id).exports;
}

const [, , first] = process.argv;
load(first === undefined ? './pass.js' : first === 'hook' ? './hook.js' : './command.js');
