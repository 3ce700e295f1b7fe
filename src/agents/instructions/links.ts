// People link instruction files to one another and to their dotfiles. A cloned repository may link them to anything.

import { accessSync, constants, existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { RulePlace } from '../../core/agent.js';
import { ifReadable } from '../../core/errors.js';
import { ConflictError } from '../../store/changes.js';
import type { TrialDisk } from './disk.js';
import { PROSE } from './editable.js';

const PATH_ALONE = /^[^\s@#][^\n\0]{0,255}\.md$/i;

/** The place with its links followed. Throws if it must not be written. */
export function writablePlace(disk: TrialDisk, place: RulePlace, project: string | null): RulePlace {
  if ('folder' in place) return { ...place, folder: realInside(place.folder, project) };
  const file = realInside(place.file, project);
  const refuse = (why: string): never => {
    throw new ConflictError(`${place.file} ${why}, so it is not written.`);
  };
  if (!PROSE.test(file)) refuse(`is a link to ${file}, which is no file of instructions`);
  // Where git cannot make links, it checks one out as a file that holds the target's path.
  const text = disk.read(file) ?? '';
  if (PATH_ALONE.test(text) && existsSync(resolve(dirname(file), text)))
    refuse(`is a link to ${text} that git checked out as a plain file`);
  if (existsSync(file) && !isWritable(file)) refuse('is read-only, or is not a file');
  return { file };
}

function realInside(path: string, project: string | null): string {
  const real = realPath(path);
  if (project && !real.startsWith(realPath(project) + sep))
    throw new ConflictError(`${path} leads out of the project, to ${real}, so it is not written.`);
  return real;
}

/** The last parts of the path need not exist. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (ifReadable(() => lstatSync(path))) throw new ConflictError(`${path} is a link that leads nowhere.`);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

function isWritable(file: string): boolean {
  return statSync(file).isFile() && ifReadable(() => accessSync(file, constants.W_OK) ?? true) === true;
}
