import pLimit from 'p-limit';
import type { Workspace } from '../../../core/workspace.js';
import { UnclearFolderError } from '../../../read/project/exclusions.js';
import { findFirstCommit } from '../../../read/project/first-commit.js';
import { findOwnRepository } from '../../../read/project/identify.js';
import { exclusionsOf, knownProjects } from '../../../read/project/known.js';
import type { FolderSeen } from '../../../read/project/learn.js';
import type { Repository } from '../../../read/project/repository.js';
import { lessonFolders, listFolders, saveFoldersSeen, unlearntFolders } from '../../../store/projects.js';
import type { Store } from '../../../store/store.js';

const GIT_AT_ONCE = 4;

/** Learns the projects of the folders that were read, while those still exist. */
export async function updateProjects(store: Store, { host, paths }: Workspace): Promise<void> {
  const projects = knownProjects(paths);
  const ofLessons = lessonFolders(store).filter(({ path }) => path && !projects.find('folder', path));
  const folders = [...unlearntFolders(store), ...ofLessons.map((each) => ({ ...each, companions: [] }))];
  if (folders.length === 0) return;
  const limit = pLimit(GIT_AT_ONCE);
  const commits = new Map<string, Promise<string>>();
  const commitOf = async (repository: Repository): Promise<string> => {
    const { mainRoot, remote } = repository;
    // Git is asked only while it could tell something new.
    const id = projects.find('folder', mainRoot)?.project ?? '';
    const hasCommit = projects.aliasesOf(id, 'commit').length > 0;
    if (hasCommit && (!remote || projects.find('remote', remote)?.project === id)) return '';
    const commit = commits.get(mainRoot) ?? limit(() => findFirstCommit(host.env, repository));
    commits.set(mainRoot, commit);
    return commit;
  };
  const seen = await Promise.all(
    folders.map(async (folder): Promise<FolderSeen> => {
      const repository = findOwnRepository(folder.path, host.home);
      return { ...folder, repository: repository && { ...repository, commit: await commitOf(repository) } };
    }),
  );
  saveFoldersSeen(store, seen, host.home);
}

/** A sentence for each folder of a stored session that may be excluded. */
export function unclearFolders(store: Store, workspace: Workspace): string[] {
  const exclusions = exclusionsOf(workspace);
  const folders = exclusions.isActive ? listFolders(store) : [];
  return [...new Set(folders.flatMap(({ path, id }) => exclusions.findUnreadable(path, id) ?? []))].map(
    (folder) => new UnclearFolderError(folder).message,
  );
}
