// Which files a check is about.
import { readFileSync, statSync } from 'node:fs';
import ignore from 'ignore';
import picomatch from 'picomatch';
import { ifReadable } from '../../core/errors.js';
import { memoize } from '../../core/memoize.js';
import { findCheckout } from '../../read/project/repository.js';

const MAX_FILE_BYTES = 8 * 1024 * 1024;

const matcherOf = memoize((glob: string) => picomatch([glob, `${glob}/**`], { dot: true, nonegate: true }));

/** A folder stands for all that is in it. */
export function fitsGlob(glob: string, path: string): boolean {
  return path !== '' && matcherOf(withoutSlashes(glob))(path);
}

/** Whether the glob fits any ending of the path, for when the project's root is not known. */
export function namesFile(glob: string, path: string): boolean {
  return path.split('/').some((_, at, parts) => fitsGlob(glob, parts.slice(at).join('/')));
}

export function withoutSlashes(path: string): string {
  return path.trim().replace(/^\.?\/|^\.$|\/$/g, '');
}

/** Whether git ignores this path of the working tree at `root`. Its own files and logs count as ignored too. */
export function isIgnored(root: string, path: string, home: string): boolean {
  if (/^\.git\/|\.log$/.test(path)) return true;
  const parts = path.split('/');
  const gitFolder = findCheckout(root)?.gitFolder;
  const shared = gitFolder ? [`${home}/.config/git/ignore`, `${gitFolder}/info/exclude`].map(readText) : [];
  // The nearest .gitignore that speaks of the path decides.
  for (let depth = parts.length - 1; depth >= 0; depth -= 1) {
    const own = readText([root, ...parts.slice(0, depth), '.gitignore'].join('/'));
    const { ignored, unignored } = ignore({ ignorecase: false, allowRelativePaths: true })
      .add([...(depth === 0 ? shared : []), own].join('\n'))
      .test(parts.slice(depth).join('/'));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Empty if the file is missing or huge, or is a pipe or the like, on which a read could hang. */
export function readText(path: string): string {
  const stats = ifReadable(() => statSync(path, { throwIfNoEntry: false }));
  const bytes = stats?.isFile() && stats.size <= MAX_FILE_BYTES && ifReadable(() => readFileSync(path));
  return bytes ? new TextDecoder().decode(bytes) : '';
}
