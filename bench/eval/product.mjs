// The product's own comparison code, which the library does not export.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const MODULES = ['text/relation/relate', 'text/vectors', 'mine/backends/http/embedder'];

const bundle = await build({
  stdin: {
    contents: MODULES.map((name) => `export * from './${name}.ts';`).join('\n'),
    resolveDir: fileURLToPath(new URL('../../src', import.meta.url)),
  },
  bundle: true,
  format: 'esm',
  platform: 'node',
  write: false,
});

export const product = await import(
  `data:text/javascript;base64,${Buffer.from(bundle.outputFiles[0].text).toString('base64')}`
);
