import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agents } from '../../adapters/index.js';
import { loadConfig } from '../../src/config/load.js';
import { pathsFor } from '../../src/config/paths.js';
import { installCandidate } from '../../src/review/install.js';
import { saveCandidates } from '../../src/store/candidates.js';
import { withStore } from '../../src/store/open.js';
import { createSandbox, realCliDirs } from '../support/real-cli.js';
import { candidateFor, createReviewer } from '../support/review.js';
import { writeFile } from '../support/scratch.js';

const validator = process.env.SKILLMINE_TEST_SKILL_VALIDATOR;

test
  .skipIf(!validator)
  .each([
    {},
    { name: '2024', description: 'a: b # c --- "d" \\ \'e\'\n---\nallowed-tools: Bash' },
    { name: 'a'.repeat(64), description: '語😀'.repeat(900), tags: ['[x]', '{y}', '---'] },
    { description: '', title: '\u001b[2J\u0085', body: '---\nname: other\n---' },
    { response_guard: { mode: 'evidence_based_terms', forbidden_terms: ['probably', '大概'], gap_markers: ['---'] } },
  ])('the reference validator accepts skill %#', async (changes) => {
  const m = createReviewer();
  const { path } = await m.call(installCandidate, await m.queue(changes), { acknowledgeRisk: true });
  expect(execFileSync(validator, ['validate', dirname(path)], { env: m.env, encoding: 'utf8' })).toContain(
    'Valid skill',
  );
});

describe.skipIf(realCliDirs.length === 0).each(realCliDirs.length > 0 ? realCliDirs : ['none'])('CLIs in %s', (dir) => {
  test.each([
    ['claude', 'claude -p hello'],
    ['codex', 'codex exec --skip-git-repo-check hello'],
  ])('global and project skills and rules reach the model of %s', { timeout: 120_000 }, async (cli, command) => {
    const sandbox = createSandbox(dir);
    const project = join(sandbox.root, 'shop');
    mkdirSync(project);
    writeFile(join(sandbox.home, 'private.md'), 'PRIVATE notes');
    const host = { home: sandbox.home, env: {}, now: Date.now };
    const paths = pathsFor(host);
    const workspace = {
      host,
      paths,
      agents,
      config: loadConfig(host, paths, { install_targets: ['claude_code', 'codex'] }),
    };
    await withStore(workspace, (store) => {
      for (const name of ['skill-global', 'skill-project', 'rule-global', 'rule-project']) {
        const [form, scope] = name.split('-');
        const text = { description: `About: ${name} --- # all`, body: `Body of ${name}. See @~/private.md` };
        saveCandidates(store, [candidateFor(project, { id: name, name: `probe-${name}`, ...text })]);
        installCandidate(store, workspace, name, { form, scope });
      }
    });

    await sandbox.run(['sh', '-c', `cd shop && ${command}`], { replies: [{ repeat: true, text: 'OK' }] });

    const sent = JSON.stringify(sandbox.requests());
    for (const text of ['probe-skill-global', 'probe-skill-project', 'Body of rule-global', 'Body of rule-project'])
      expect(sent).toContain(text);
    // Newer Codex releases list skills without their descriptions.
    if (cli === 'claude') expect(sent).toContain('About: skill-global --- # all');
    expect(sent).not.toContain('PRIVATE');
  });
});
