// Makes the sample of a release's stored state, which every later release must open: test/store/upgrade.test.ts.
//   node scripts/freeze-sample.mjs FOLDER
// It runs this checkout's build. Run it as a format is released, and never again for that format.

import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import which from 'which';
import { useFeatures } from '../test/store/samples/features.mjs';
import { createHome, fillHome } from '../test/store/samples/fill.mjs';
import { freeze } from '../test/store/samples/frozen.mjs';

const [folder = ''] = process.argv.slice(2);
if (!/(?:^|\/)format-[^/]+\/?$/.test(folder)) {
  console.error('usage: node scripts/freeze-sample.mjs test/store/format-4');
  process.exit(2);
}
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sample-')));
const [home, bin] = [join(scratch, 'user'), join(scratch, 'bin')];
// In a thread, since this one is blocked while each command runs.
const embeddings = new Worker(new URL('../test/store/samples/embeddings.mjs', import.meta.url));
try {
  const [embeddingsUrl] = await once(embeddings, 'message');
  const more = (user) => useFeatures({ ...user, embeddingsUrl });
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, 'node'));
  symlinkSync(which.sync('git'), join(bin, 'git'));
  createHome(home);
  fillHome({ home, bin, cli: copyPackage(resolve('.')), more });
  rmSync(folder, { recursive: true, force: true });
  freeze(home, folder);
  console.log(`Wrote ${folder}. Run "npm run format", and commit it.`);
} finally {
  await embeddings.terminate();
  rmSync(scratch, { recursive: true, force: true });
}

/** `connect` writes the program's path into files. From inside the home folder, that is no path of this machine. */
function copyPackage(root) {
  const copy = join(home, '.skillmine/package');
  for (const name of ['package.json', 'config.json', 'dist', 'plugin', 'state'])
    cpSync(join(root, name), join(copy, name), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'));
  return join(copy, 'dist/cli.js');
}
