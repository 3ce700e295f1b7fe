// Usage: node bench/redact.mjs [FILE]. FILE is a JSON array of texts to measure as well.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const entry = fileURLToPath(new URL('../src/text/redact/redact.ts', import.meta.url));
const bundle = await build({ entryPoints: [entry], bundle: true, format: 'esm', write: false });
const { createRedactor } = await import(
  `data:text/javascript;base64,${Buffer.from(bundle.outputFiles[0].text).toString('base64')}`
);
const redact = createRedactor({ redact_secrets: true, redact_patterns: [] });

const MB = 1_000_000;
const CLEAN = 'The build fails on Node 20, so run `npm run build -- --force` in src/app and retry.\n';
const HOSTILE = [
  ...'a token password= password=" token=a& pass: key=[ sk- sk-a- eyJ eyJa. ://a: ://a:b@ \\ MT MII cookie:a=b;'.split(
    ' ',
  ),
  ...[
    'mysql ',
    'mongo -p ',
    'curl -u ',
    'echo ',
    'Bearer ',
    'password is ',
    'secret: |\n ',
    'authorization:',
    '?key=a',
  ],
  ...['-----BEGIN PRIVATE KEY-----', '-----END PRIVATE KEY-----'],
];

report('first call', `${time(['']).toFixed(1)} ms`);
report('clean, 85 characters a call', rate(Array(500_000).fill(CLEAN)));
report('clean, one 60 MB text', rate([fill(CLEAN, 60 * MB)]));
report('one 60 MB token', rate([`ghp_${fill('a1', 60 * MB)}`]));
if (process.argv[2]) {
  const texts = JSON.parse(readFileSync(process.argv[2], 'utf8'));
  report(process.argv[2], rate([...texts, ...texts, ...texts, ...texts]));
}
for (const unit of HOSTILE) {
  const [small, large] = [MB / 4, MB].map((size) => time([fill(unit, size)]));
  report(JSON.stringify(unit), `${large.toFixed(0)} ms for 1 MB, ${(large / small).toFixed(1)} times a quarter of it`);
}

function fill(unit, size) {
  return Buffer.alloc(size, unit).toString();
}

function time(texts) {
  const start = performance.now();
  for (const text of texts) redact(text);
  return performance.now() - start;
}

function rate(texts) {
  const size = texts.reduce((sum, text) => sum + text.length, 0);
  return `${(size / time(texts) / 1000).toFixed(0)} MB/s`;
}

function report(name, result) {
  console.log(name.padEnd(34), result);
}
