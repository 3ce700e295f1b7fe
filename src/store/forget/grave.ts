import type { Tombstone } from '../../../state/generated/tombstone.js';
import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import type { Material } from '../../core/material.js';
import type { Provenance } from '../../core/moment.js';
import { holds, isNeedle } from './needle.js';

/** A tombstone, less the ids of the rows that went with it. */
export type Grave = Omit<Tombstone, 'ids'>;

/** Whether a text from this place was written in the forgotten session or folder, or in a task that visited it. */
export function isFrom(place: Provenance, grave: Grave): boolean {
  return isWrittenIn(place, grave) || hasVisited(place, grave);
}

export function isWrittenIn(
  { session, project, file, time }: Omit<Provenance, 'origin' | 'visited'>,
  grave: Grave,
): boolean {
  if (grave.kind === 'session') return isNeedle(session, grave);
  if (grave.kind === 'text') return holds([project.id, project.path, file], grave);
  // A prompt history that names no project may tell of any.
  if (project.path === UNKNOWN_FOLDER && file.endsWith('history.jsonl')) return !isLater(time, grave);
  // The transcript's path stands in only where there is no project.
  return !isLater(time, grave) && holds([project.id, project.path ? `${project.path}/` : file], grave);
}

export function hasVisited({ visited, time }: Pick<Provenance, 'visited' | 'time'>, grave: Grave): boolean {
  return (
    grave.kind !== 'session' &&
    !isLater(time, grave) &&
    holds(
      visited.map((folder) => `${folder}/`),
      grave,
    )
  );
}

export function isBuried({ text, from }: Material, grave: Grave): boolean {
  return from.some((place) => isFrom(place, grave)) || (grave.kind === 'text' && holds(text, grave));
}

/** A forgotten project's later sessions are read as usual. */
function isLater(time: string | null, grave: Grave): boolean {
  return grave.kind === 'project' && time !== null && time > grave.until;
}

/** It is there from before a tombstone is written until all that it covers is erased. */
export const FORGETTING_FILE = 'forgetting.json';
