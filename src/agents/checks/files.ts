// Which files a check is about.

import ignore from 'ignore';
import picomatch from 'picomatch';
import { memoize } from '../../core/memoize.js';
import { readText } from '../../core/system/files.js';
import { findCheckout } from '../../read/project/repository.js';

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
  const gitFolder = findCheckout(root)?.gitFolder;
  const shared = gitFolder ? [`${home}/.config/git/ignore`, `${gitFolder}/info/exclude`].map(readText) : [];
  return askGitignore(root, path, shared) ?? false;
}

/** The nearest .gitignore that speaks of the path decides, and then the `shared` lists. Undefined if none does. */
export function askGitignore(root: string, path: string, shared: string[] = []): boolean | undefined {
  const parts = path.split('/');
  for (let depth = parts.length - 1; depth >= 0; depth -= 1) {
    const own = readText([root, ...parts.slice(0, depth), '.gitignore'].join('/'));
    const { ignored, unignored } = ignore({ ignorecase: false, allowRelativePaths: true })
      .add([...(depth === 0 ? shared : []), own].join('\n'))
      .test(parts.slice(depth).join('/'));
    if (ignored || unignored) return ignored;
  }
  return undefined;
}
