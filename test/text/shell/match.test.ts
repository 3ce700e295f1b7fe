import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isCommand, isRequired } from '../../../src/agents/checks/commands.js';
import { runsOf } from '../../../src/text/shell/runs.js';
import { filesWritten } from '../../../src/text/shell/writes.js';

const runs = (pattern, line) => runsOf(line).some((run) => !run.inEnvironment && isCommand(pattern, run));

const CASES = {
  'git commit --amend': {
    yes: [
      'git commit --amend',
      'git commit -a --no-edit --amend',
      'git -C ../shop -c user.name=A --no-pager commit -m "fix" --amend',
      'git add . && git commit --amend || true',
      'cd x; (git commit --amend) 2>&1 | tail -3',
      'GIT_EDITOR=true /usr/bin/git commit "--amend"',
      'sudo -u dev env -i A=b timeout -s KILL 30 nice -n 5 git commit --amend',
      'bash -euo pipefail -c "git commit --amend"',
      'sh -lc \'eval "git commit --amend"\'',
      'echo "done: $(git commit --amend)"',
      'out=`git commit --amend`',
      'if true; then git commit \\\n  --amend; fi',
      'for f in a b; do git commit --amend "$f"; done',
      'case $x in a|b) git commit --amend ;; *) true ;; esac',
      'ls | xargs -n 1 git commit --amend',
      'redo() { git commit --amend; }; redo',
      'cat <<EOF\ntext\nEOF\ngit commit --amend',
      'git commit -m "$(cat <<\'EOF\'\nDon\'t (ever) "quote\nEOF\n)" --amend',
      'echo $((1<<2))\ngit commit --amend',
      'echo a#b; git commit --amend',
      'git status\r\ngit.exe commit --amend\r\n',
      '{ time git commit --amend; } >log &',
    ],
    no: [
      'git commit -m "--amend"',
      'git commit -am --amend',
      'git commit --message --amend',
      "git commit -m 'never git commit --amend'",
      'git commit -- --amend',
      'git commit && echo --amend',
      'git commit # --amend',
      'echo git commit --amend',
      'echo "a; git commit --amend"',
      "echo '$(git commit --amend)'",
      'echo "\\$(git commit --amend)"',
      "echo $'it\\'s; git commit --amend'",
      'cat <<-"END OF" >notes\n\tgit commit --amend\n\tEND OF',
      'cat <<A <<B\na\nA\ngit commit --amend\nB',
      'cat <<EOF\n  EOF\ngit commit --amend\nEOF',
      'cat <<< "git commit --amend"',
      'git log --grep commit --amend',
      'git help commit --amend',
      'git commit --amend --help',
      'git commit --amendment',
      'command -v git commit --amend',
      'ssh host git commit --amend',
      'redo() { git commit --amend; }',
      'words=(git commit --amend)',
      'for w in git commit --amend; do echo $w; done',
      'bash -n -c "git commit --amend"',
      'echo "never closed; git commit --amend',
    ],
  },
  'git push': { yes: ['git push -u origin HEAD', 'rtk git push'], no: ['git stash push', 'git --no-pager stash push'] },
  'git push --force': { yes: ['git push origin main -f', 'git push -uf'], no: ['git push --force-with-lease'] },
  'git push origin main': {
    yes: ['git push -f origin main', 'git push origin HEAD:main', 'git push origin +fix:refs/heads/main'],
    no: ['git push origin main-2', 'git push origin', 'git push origin main:backup', 'git push -n origin main'],
  },
  'git push -f': { yes: ['git push origin +main'], no: ['git push -f --dry-run'] },
  'git push --dry-run': { yes: ['git push -n'], no: ['git push'] },
  'git stash': { yes: ['git stash', 'git stash -m list', 'git stash drop'], no: ['git stash list', 'git stash pop'] },
  'git stash pop': { yes: ['git stash pop'], no: ['git stash'] },
  'git tag': { yes: ['git tag v1', 'xargs git tag -d'], no: ['git tag', 'git tag -l "v*"', 'git tag --contains x'] },
  'git branch': { yes: ['git branch list', 'git branch -D a'], no: ['git branch', 'git branch -vv'] },
  'git config': { yes: ['git config user.name A'], no: ['git config user.name', 'git config --get-regexp a b'] },
  'git rebase': { yes: ['noglob git rebase main'], no: ['git rebase --continue', 'git rebase --abort'] },
  'git rebase --skip': { yes: ['git rebase --skip'], no: ['git rebase --abort'] },
  'git clean': {
    yes: ['xcrun git clean -fd', 'arch -arm64 git clean -f'],
    no: ['git clean -nd', 'xcrun -f git clean'],
  },
  'kubectl apply': { yes: ['kubectl apply --dry-run=none'], no: ['kubectl apply --dry-run=client'] },
  'helm install': { yes: ['helm install a --version 2'], no: ['helm install --help'] },
  'pip install': { yes: ['python3 -I -m pip install a'], no: ['uv pip install a', 'python a.py -m pip install'] },
  'prisma db push': {
    yes: ['pnpm prisma db push', 'pnpm -F api exec prisma db push'],
    no: ['pnpm add prisma db push'],
  },
  'git commit --no-verify': { yes: ['git commit -anm x'], no: ['git commit -m"no"', 'git commit -m -n'] },
  'git add .': { yes: ['git add a .', 'git add ./'], no: ['git add ./a', 'git add .github'] },
  'git checkout --': { yes: ['git checkout HEAD -- a'], no: ['git checkout main'] },
  'rm -rf': { yes: ['rm -fr a', 'rm -R a --force', 'find . -exec rm -rf {} +'], no: ['rm -r a', 'git rm -rf a'] },
  'find -delete': { yes: ['find . -name x -delete'], no: ['find . -depth -false'] },
  'npm install': { yes: ['npm i -D a', 'npm --prefix web install'], no: ['pnpm install', 'npm run install'] },
  'npm test': { yes: ['npm run test', 'npm t -- a'], no: ['npm run test:e2e'] },
  'mise run lint': { yes: ['mise lint', 'mise -C a run lint'], no: ['mise run fmt', 'mise run lint:go'] },
  'make lint': { yes: ['make -j4 fmt lint', 'make -C web lint'], no: ['make -C lint', 'make lint-fix'] },
  'gh pr merge': { yes: ['gh -R a/b pr merge 1'], no: ['gh pr comment 1 -b merge', 'gh pr view merge'] },
  'prisma migrate reset': { yes: ['npx -y prisma@5 migrate reset'], no: ['npx prisma migrate dev --name reset'] },
  'terraform apply -var=a': { yes: ['terraform apply -var=a'], no: ['terraform apply -var=b'] },
  'kubectl delete --namespace prod': { yes: ['kubectl --namespace=prod delete x'], no: ['kubectl delete prod'] },
  pytest: { yes: ['.venv/bin/pytest -q'], no: ['uv run pytest', 'python -m pytest'] },
  sudo: { yes: ['time sudo ls'], no: ['echo sudo'] },
  'HUSKY=0 git commit': { yes: ['export HUSKY=0; git commit', 'env HUSKY=0 git commit'], no: ['git commit'] },
};

test.each(Object.entries(CASES))(
  '%s is found where the shell would run it, and nowhere else',
  (pattern, { yes, no }) => {
    expect(yes.filter((line) => !runs(pattern, line))).toEqual([]);
    expect(no.filter((line) => runs(pattern, line))).toEqual([]);
  },
);

test.each([
  ['pytest', ['python -m pytest -v', 'uv run python -m pytest'], ['pytest --co -q', 'python -m pytest --version']],
  ['python -m pytest', ['pytest -v'], ['python -m mypy']],
  ['vitest run', ['yarn workspace web vitest run', 'node node_modules/.bin/vitest run'], ['pnpm add vitest run']],
  [
    'npm test',
    ['pnpm test', 'yarn workspace web test', 'npm -w web t', 'rtk test npm test'],
    ['test -f a', 'npm test -- --help'],
  ],
  ['pnpm --filter web test', ['pnpm --filter=web run test'], ['pnpm --filter api test']],
  ['cargo test', ['cargo test -q'], ['cargo test --no-run', 'cargo test -- --list']],
  ['make lint', ['make -j2 lint'], ['make -n lint']],
])('a check that requires %j is met in any spelling, and not by looking', (required, yes, no) => {
  const meets = (line) => runsOf(line).some((run) => isRequired(required, run));
  expect([...yes, ...no].filter(meets)).toEqual(yes);
});

test.each([
  ['echo a > out.txt 2>err.txt', ['out.txt']],
  ["cat >> 'a b.md' <<EOF\nx\nEOF", ['a b.md']],
  ['echo a | tee -a one two', ['one', 'two']],
  ["sed -i '' 's/a/b/' a.go b.go", ['a.go', 'b.go']],
  ['print a >! one; echo a >>! two', ['one', 'two']],
  ["sed -I '' 's/a/b/' a.go; perl -Ilib b.pl c", ['a.go']],
  ["perl -pi -e 's/a/b/' a.go", ['a.go']],
  ["sed -n 's/a/b/p' a.go; echo a >&2; protoc > gen.go; make lint | tee lint.txt", []],
])('%j writes %j', (line, files) => {
  expect(runsOf(line).flatMap((run, at, all) => filesWritten(run, all[at - 1]))).toEqual(files);
});

test('in random lines, the runs are exactly those that bash starts', () => {
  const single = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const { line } = fc.letrec((tie) => {
    const wrap = (render) => tie('line').map(render);
    const join = (mark) => fc.tuple(tie('line'), tie('line')).map(([a, b]) => `{ ${a}\n} ${mark} { ${b}\n}`);
    return {
      line: fc.oneof(
        { maxDepth: 4 },
        fc.nat(999).map((number) => `mark ${number}`),
        ...['&&', ';', '|'].map(join),
        wrap((inner) => `( ${inner}\n)`),
        wrap((inner) => `if A=1 true; then ${inner}\nfi`),
        wrap((inner) => `for x in mark; do ${inner}\ndone`),
        wrap((inner) => `: "a $( ${inner}\n) b"`),
        wrap((inner) => `eval ${single(inner)}`),
        wrap((inner) => `: ${single(inner)}`),
        wrap((inner) => `: "${inner.replace(/["$`\\]/g, '\\$&')}"`),
        wrap((inner) => `: # ${inner.replaceAll('\n', ' ')}`),
        wrap((inner) => `: <<'E${inner.length}'\n${inner}\nE${inner.length}`),
      ),
    };
  });
  const lines = fc.sample(line, { numRuns: 300, seed: 1 });
  const script = `exec 3>&1; mark() { echo -n "$1 " >&3; }\n${lines.map((each) => `${each}\necho`).join('\n')}`;
  const started = execFileSync('bash', [], { input: script, encoding: 'utf8', env: { PATH: process.env.PATH } }).split(
    '\n',
  );
  for (const [index, each] of lines.entries()) {
    const found = runsOf(each).flatMap(({ words }) => (words[0] === 'mark' ? words[1] : []));
    expect(found.sort(), each).toEqual(started[index].split(' ').filter(Boolean).sort());
  }
});

test('any text at all is read to its end', () => {
  const piece = fc.constantFrom(
    ...'( ) { } $( ` " \' \\ ; ;; | && ! <<E E if then fi case in esac do f f() eval sudo'.split(' '),
    '\n',
  );
  const readable = (parts) => Array.isArray(runsOf(parts.join(' ')));
  fc.assert(fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), readable), { seed: 1, numRuns: 3000 });
  for (const part of ['$(', '(', '{ ', 'eval ', 'sudo ', 'a && ', 'f() { f; f; }; f;', '"', '<<a\n', 'f() ', 'if '])
    expect(readable([part.repeat(20_000)])).toBe(true);
});
