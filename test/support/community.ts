// A registry on the loopback address, and repositories in folders. No test may reach the real ones.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { addSkill } from '../../src/lessons/share/discover/add.js';
import { searchSkills } from '../../src/lessons/share/discover/search.js';
import { createReviewer } from './review.js';
import { scratchDir, writeFile } from './scratch.js';

export const skillText = (name, description = `Helps with ${name}.`, body = `# ${name}\n\nDo it well.`) =>
  `---\nname: ${name}\ndescription: ${description}\nlicense: MIT\n---\n\n${body}\n`;

/** `reply` is a value to send as JSON, or a function of the response. */
export async function serve(reply) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    if (typeof reply === 'function') reply(response);
    else response.end(JSON.stringify(reply));
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** A machine with no registry, whose git finds each `owner/repo` in a folder. */
export function createExplorer(config = {}) {
  const m = createReviewer({ registry_url: null, ...config });
  const hosted = scratchDir();
  const identity = '[user]\nname = Test\nemail = test@example.com\n';
  writeFile(m.at('.gitconfig'), `${identity}[url "file://${hosted}/"]\ninsteadOf = https://github.com/\n`);
  return {
    ...m,
    add: (source, skill, options = {}) => addSkill(m.workspace(), { source, skill, cwd: m.home, ...options }),
    search: (query, options = {}) => searchSkills(m.workspace(), [query], { cwd: m.project, ...options }),
    /** Commits these files, each a text or [mode, text]. The trees are written directly, so any name will do. */
    publish(repository, files) {
      const folder = join(hosted, `${repository}.git`);
      mkdirSync(folder, { recursive: true });
      const git = (args, input) => execFileSync('git', args, { cwd: folder, env: m.env, input }).toString().trim();
      const writeTree = (entries) => {
        const lines = [...new Set(entries.map(([[name]]) => name))].map((name) => {
          const below = entries.filter(([[first]]) => first === name).map(([[, ...rest], file]) => [rest, file]);
          const [[rest, file]] = below;
          if (rest.length > 0) return `040000 tree ${writeTree(below)}\t${name}\0`;
          const [mode, content] = Array.isArray(file) ? file : ['100644', file];
          const object =
            mode === '160000' ? `commit ${content}` : `blob ${git(['hash-object', '-w', '--stdin'], content)}`;
          return `${mode} ${object}\t${name}\0`;
        });
        return git(['mktree', '-z', '--missing'], lines.join(''));
      };
      git(['init', '--quiet', '--bare']);
      const tree = writeTree(Object.entries(files).map(([path, file]) => [path.split('/'), file]));
      const parent = git(['rev-list', '--all', '-1']);
      const commit = git(['commit-tree', tree, '-m', 'Publish', ...(parent ? ['-p', parent] : [])]);
      git(['update-ref', 'HEAD', commit]);
      return { folder, commit };
    },
  };
}
