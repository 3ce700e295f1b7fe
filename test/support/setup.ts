import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

// No test may see the real home folder or environment, even by mistake.
const temporary = tmpdir();
const root = realpathSync(mkdtempSync(join(temporary, 'skillmine-test-')));
for (const name of Object.keys(process.env)) {
  if (!/^(PATH$|VITEST|SKILLMINE_TEST_)/.test(name)) delete process.env[name];
}
process.env.HOME = root;
process.env.TMPDIR = root;

fc.configureGlobal({ seed: 20_260_101 });
afterAll(() => {
  // The next test file runs in this process too.
  process.env.TMPDIR = temporary;
  rmSync(root, { recursive: true, force: true });
});
