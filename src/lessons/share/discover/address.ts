// Where a repository is, and how that is written down.
import { resolve } from 'node:path';
import { expandHome } from '../../../config/paths.js';
import { UsageError } from '../../../core/errors.js';
import type { Workspace } from '../../../core/workspace.js';

/** The host of a registry's `owner/repo`. Git's own `url.<base>.insteadOf` sends it to a mirror. */
const REGISTRY_HOST = 'https://github.com';
const OWNER_AND_REPO = /^[a-z\d][\w-]{0,38}\/(?!\.{1,2}$)[\w.-]{1,100}$/i;
const GIT_URL = /^(?:https?|ssh|git|file):\/\/(?!-)|^(?:\w[\w.-]*@)?\w[\w.-]+:(?!:|\/\/)/i;
const FOLDER = /^(?:\.{1,2}(?:$|[/\\])|~|[/\\]|[a-z]:[/\\])/i;

export interface Address {
  /** For git. It may hold credentials. */
  url: string;
  /** For people and records. */
  shown: string;
}

export function isOwnerAndRepo(source: string): boolean {
  return OWNER_AND_REPO.test(source);
}

export function isRepositoryAddress(source: string): boolean {
  return isOwnerAndRepo(source) || (GIT_URL.test(source) && !FOLDER.test(source));
}

/** `source` is a git URL, a folder, which is found from `base`, or a registry's `owner/repo`. */
export function addressOf(source: string, base: string, { host }: Pick<Workspace, 'host'>): Address {
  if (isOwnerAndRepo(source)) return named(`${REGISTRY_HOST}/${source.replace(/\.git$/, '')}.git`);
  if (FOLDER.test(source)) return named(resolve(base, expandHome(source, host)));
  if (GIT_URL.test(source)) return named(source);
  throw new UsageError(
    `"${withoutCredentials(source)}" is not a git URL (https, ssh, git or file), owner/repo, or a folder such as ./catalog.`,
  );
}

/** A catalog that is named as the search printed it is fetched as it is configured, credentials and all. */
export function resolveSource(source: string, cwd: string, workspace: Workspace): Address {
  const configured = workspace.config.catalogs.find(
    (each) => GIT_URL.test(each) && withoutCredentials(each) === source,
  );
  return addressOf(configured ?? source, cwd, workspace);
}

/** Over HTTP, a token may stand in the place of the user's name. */
export function withoutCredentials(text: string): string {
  return text.replace(/\b(https?:\/\/)[^/\s]*@/gi, '$1').replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, '$1@');
}

function named(url: string): Address {
  return { url, shown: withoutCredentials(url) };
}
