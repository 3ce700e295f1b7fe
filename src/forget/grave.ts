import type { Tombstone } from '../../state/generated/tombstone.js';
import { holds, isNeedle } from './needle.js';

export type Grave = Omit<Tombstone, 'ids'>;

/** Where a row or a quote is from. */
interface Whence {
  session: string;
  /** The project's id and path, and the transcript's. */
  places: string[];
  time: string | null;
}

export function isFrom({ session, places, time }: Whence, grave: Grave): boolean {
  if (grave.kind === 'session') return isNeedle(session, grave);
  const isLater = grave.kind === 'project' && time !== null && time > grave.until;
  // The transcript's path stands in only where there is no project.
  const [id, path, file] = places;
  return !isLater && holds(grave.kind === 'text' ? places : [id, path ? `${path}/` : file], grave);
}
