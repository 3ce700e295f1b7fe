import { dirname } from 'node:path';
import type { Config } from '../../state/generated/config.js';
import type { Project } from '../model/moment.js';
import { identifyProject, isExcluded } from '../project/identify.js';

export interface Folder {
  project: Project;
  excluded: boolean;
}

export type FolderLookup = (cwd: string, remote: string, transcript: string) => Folder;

/** Looks each working folder up once. */
export function createFolderLookup(config: Config): FolderLookup {
  const folders = new Map<string, Folder>();
  return (cwd, remote, transcript) => {
    // A transcript that names no working folder is judged by where it lies.
    const key = cwd ? `${cwd}\0${remote}` : dirname(transcript);
    const folder = folders.get(key) ?? {
      project: identifyProject(cwd, remote),
      excluded: isExcluded(cwd || key, config),
    };
    folders.set(key, folder);
    return folder;
  };
}
