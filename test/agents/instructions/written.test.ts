import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statementsIn } from '../../../src/agents/instructions/lines.js';
import { findSaying } from '../../../src/agents/instructions/wish.js';
import { Instructions } from '../../../src/agents/instructions/written.js';
import { installCandidate } from '../../../src/lessons/review/install.js';
import { showCandidate } from '../../../src/lessons/review/queue.js';
import { aboutToSurface } from '../../../src/mine/score/surface.js';
import { RULES } from '../../support/patterns.js';
import { claudeSession } from '../../support/records.js';
import { createReviewer } from '../../support/review.js';
import { writeFile } from '../../support/scratch.js';

const FILE = `---
note: always squash commits
---
# Shop

Sessions are stored in Redis. The package manager is pnpm.
<!-- Always rebase before pushing. -->

## Before every commit

\`\`\`sh
make lint   # CI enforces it
\`\`\`

## Style

- **Indent with tabs.** Reply in British English, and keep
  each answer short.
- Never force-push to main.
- Use uv instead of pip for Python packages.
- \`commit_push.go\` - Git hook handlers

**Do NOT:**
- Edit generated files by hand
- 提交信息必须用中文

| Merges | Only the owner may merge a PR; you must not |
- Commit messages follow Conventional Commits.
- No emojis in commit messages
`;

test.each([
  ['Run make lint before every commit', 12],
  ['Always indent with tabs', 17],
  ['Reply in British English', 17],
  ['Do not force push to main', 19],
  ['Use uv for Python packages, not pip', 20],
  ['Never edit generated files by hand', 24],
  ['Commit messages follow Conventional Commits', 28],
  ['Never use emojis in commit messages', 29],
  ['Always indent with spaces', undefined],
  ['Reply in American English', undefined],
  ['Always force-push to main', undefined],
  ['Use pip instead of uv for Python packages', undefined],
  ['Edit generated files by hand', undefined],
  ['Run make test before every commit', undefined],
  ['Always squash commits', undefined],
  ['Always rebase before pushing', undefined],
  ['Commit and push', undefined],
  ['Write the Git hook handlers', undefined],
  ['Expire sessions in Redis after an hour', undefined],
  ['Never force-push to a shared release branch', undefined],
])('"%s" is on line %s', (wish, line) => {
  expect(findSaying([wish], statementsIn('CLAUDE.md', FILE))?.line).toBe(line);
});

const RULE = '\ufeff# Mine\r\n\r\n- Always use pnpm for installs.\r\n';
const WISH = { title: 'Use pnpm for installs', status: 'scratch' };

test.each([
  ['~/.claude/CLAUDE.md', true],
  ['AGENTS.md', true],
  ['.claude/rules/tools/node.md', true],
  ['~/.claude/projects/SLUG/memory/pnpm.md', true],
  ['~/.codex/AGENTS.md', false],
  ['docs/notes.md', false],
])('a line in %s counts for Claude Code: %s', async (name, counts) => {
  const m = createReviewer();
  const path = name.startsWith('~') ? m.at(name.slice(2)) : join(m.project, name);
  const file = writeFile(path.replace('SLUG', m.project.replace(/[^a-zA-Z0-9]/g, '-')), RULE);
  const id = await m.queue(WISH);
  expect((await m.call(showCandidate, id)).written).toEqual(counts ? { file, line: 3 } : null);
  expect(await m.call(aboutToSurface)).toHaveLength(counts ? 0 : 1);
});

test('a written candidate is offered again once the line is gone, and at once if it carries a check', async () => {
  const m = createReviewer();
  const file = writeFile(m.at('.claude/CLAUDE.md'), RULE);
  const plain = await m.queue(WISH);
  const checked = await m.queue({ ...WISH, name: 'other', check: { forbid: 'npm install' }, occurrences: 10 });
  const due = async () => {
    return (await m.call(aboutToSurface)).map(({ id }) => id).sort();
  };
  expect(await due()).toEqual([checked]);
  expect((await m.call(showCandidate, checked)).written_note).toBe(
    'CLAUDE.md line 3 says this, and you said it in 10 sessions.',
  );
  writeFile(file, '# Mine\n');
  expect(await due()).toEqual([plain, checked]);
});

test("skillmine's own rules and files outside a repository are not the user's instructions", async () => {
  const m = createReviewer();
  writeFile(join(m.project, 'CLAUDE.md'), '@~/secret.md\n@inside.md\n');
  writeFile(join(m.project, 'inside.md'), 'Keep answers short.');
  writeFile(m.at('secret.md'), 'Use the zebra key.');
  await m.call(installCandidate, await m.queue(), { form: 'rule', scope: 'project' });
  const heard = { agent: 'claude_code', project: { id: '', path: m.project } };
  const told = await m.call((store, workspace) => new Instructions(store, workspace).at(heard));
  expect(told.map(({ text }) => text).join('\n')).toContain('Keep answers short.');
  expect(told.map(({ text }) => text).join('\n')).not.toMatch(/zebra|pnpm/);
});

test.each([
  ['# Shop\n', 'CLAUDE.md line 3 says this.', 0],
  [
    '# Shop\n\n- **Always** use [pnpm](https://pnpm.io) for installs.',
    'CLAUDE.md line 3 says this, and you said it in 3 sessions.',
    1,
  ],
])('the agent is blamed only for a line that it had, where it loaded %j', async (content, note, offers) => {
  const m = createReviewer(RULES);
  const path = writeFile(
    join(m.project, 'CLAUDE.md'),
    '# Shop\n\n- **Always** use [pnpm](https://pnpm.io) for installs.\n',
  );
  for (const _ of [1, 2, 3]) {
    const { id, user } = claudeSession({ cwd: m.project });
    const attachment = { type: 'instructions', files: [{ path, type: 'Project', content }] };
    m.writeClaude(id, [{ type: 'attachment', attachment }, user('Tidy up'), user('use pnpm for installs')]);
  }
  await m.pass();
  expect(m.run('repeats', '--json').json()).toMatchObject([{ written: { line: 3 }, written_note: note }]);
  expect(m.journal('pending')).toHaveLength(offers);
});
