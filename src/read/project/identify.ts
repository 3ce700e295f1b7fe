import type { Project } from '../../core/moment.js';
import { lastPart, pathKey, resolveLinks } from './paths.js';
import { type Checkout, findCheckout, findRepository, type Repository, withRemote } from './repository.js';

/**
 * What a folder shows of its project right now: its remote, else its repository's top folder, else itself.
 * That changes with time, so it is only a clue, which `Projects` turns into a lasting id.
 * `remote` is what the transcript recorded, if anything.
 */
export function identifyProject(cwd: string, home: string, remote = ''): Project {
  const repository = findOwnRepository(cwd, home);
  const isOfHome = remote !== '' && !repository && remote === findRepository(cwd)?.remote;
  return { id: (!isOfHome && remote) || clueOf(repository, cwd), path: cwd };
}

export function clueOf(repository: Repository | null, cwd: string): string {
  return repository?.remote || repository?.mainRoot || cwd;
}

export function findOwnRepository(cwd: string, home: string): Repository | null {
  return withRemote(findOwnCheckout(cwd, home));
}

/** A repository at the home folder holds dotfiles, and the folders under it are not part of it. */
export function findOwnCheckout(cwd: string, home: string): Checkout | null {
  const checkout = findCheckout(cwd);
  return checkout && pathKey(resolveLinks(checkout.root)) !== pathKey(resolveLinks(home)) ? checkout : null;
}

export function isRemote(id: string): boolean {
  return /^[^/\\(:]+\/./.test(id);
}

export function projectName(project: Project): string {
  return lastPart(project.id || project.path);
}
