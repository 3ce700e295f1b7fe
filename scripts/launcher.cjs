#!/usr/bin/env node
// Becomes dist/cli.js. It runs the bundled command from V8's code cache: parsing the bundle would take longer
// than all else that a hook does. Under another Node than the one that built it, V8 ignores the cache.
const { readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const filename = `${__dirname}/${process.argv[2] === 'hook' ? 'hook' : 'command'}.js`;
const script = new Script(readFileSync(filename, 'latin1'), {
  filename,
  cachedData: readFileSync(`${filename}.cache`),
});
script.runInThisContext()(require, filename);
