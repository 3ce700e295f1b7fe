// What has to go. `forget` and the settings each say so in this one form, which the gate, the code that stores new
// text and the code that erases old text all obey.

import { dirname } from 'node:path';
import type { Tombstone } from '../../../state/generated/tombstone.js';
import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import { asObject, asString } from '../../core/json.js';
import type { Material } from '../../core/material.js';
import type { Provenance } from '../../core/moment.js';
import { HISTORY_ORIGIN } from '../../core/theme.js';
import type { Workspace } from '../../core/workspace.js';
import { exclusionsOf } from '../../read/project/known.js';
import type { Redact } from '../../text/redact/redact.js';
import { holds, isNeedle } from './needle.js';

export interface Erasure {
  /** Only `forget` takes lessons and what the user decided. */
  isForget: boolean;
  /** False if it is about words alone, and about no session or folder. */
  coversPlaces: boolean;
  /** Whether all text from this place has to go. Give as much of the place as the record has. */
  covers(place: Partial<Provenance>): boolean;
  /** Whether a task also worked in a folder that has to go. Of such a task, only the person's own words stay. */
  coversVisit(place: Pick<Provenance, 'visited' | 'time'>): boolean;
  /** Whether a text, or a JSON value, holds forgotten words. */
  holds(text: unknown): boolean;
  /** Whether it holds forgotten words, or names a forgotten project or session. `time` is when it was written. */
  mentions(value: unknown, time?: string): boolean;
  /** For all text that stays. */
  redact: Redact;
}

export type TombstoneTest = Omit<Tombstone, 'ids'>;

export function coversMaterial(erasure: Erasure, { text, from }: Material): boolean {
  return from.some((place) => erasure.covers(place) || erasure.coversVisit(place)) || erasure.holds(text);
}

export function erasureOfTombstones(tombstones: TombstoneTest[]): Erasure {
  const texts = tombstones.filter(({ kind }) => kind === 'text');
  // A forgotten project's later sessions are read as usual.
  const inForceAt = (time?: string | null): TombstoneTest[] =>
    tombstones.filter(({ kind, until }) => kind !== 'project' || !time || time <= until);
  return {
    isForget: true,
    coversPlaces: texts.length < tombstones.length,
    covers: (place) => inForceAt(place.time).some((each) => isWrittenIn(place, each)),
    coversVisit: ({ visited, time }) =>
      inForceAt(time).some((each) => each.kind !== 'session' && visited.some((folder) => holds(`${folder}/`, each))),
    holds: (text) => texts.some((each) => holds(text, each)),
    mentions: (value, time) =>
      inForceAt(time).some((each) => {
        // A session's id may be short, so a record that has one is matched on that alone.
        const session = asString(asObject(value).session);
        return each.kind === 'session' && session ? isNeedle(session, each) : holds(value, each);
      }),
    redact: (text) => text,
  };
}

/** A folder that only may be excluded is not covered: the gate withholds its text, and nothing is erased. */
export function erasureOfSettings(workspace: Workspace, redact: Redact = (text) => text): Erasure {
  const { config } = workspace;
  const exclusions = exclusionsOf(workspace);
  const sources = sourcesSwitchedOff(workspace);
  return {
    isForget: false,
    coversPlaces: exclusions.isActive || sources.length > 0,
    covers({ agent = '', origin, project, file = '' }) {
      if (sources.includes(agent) || (origin === HISTORY_ORIGIN && !config.prompt_history)) return true;
      // A prompt that names no folder may tell of any. The agent's history keeps it, so nothing is lost.
      if (origin === HISTORY_ORIGIN && project?.path === UNKNOWN_FOLDER) return exclusions.isActive;
      return project !== undefined && exclusions.isExcluded(project.path || dirname(file), project.id);
    },
    coversVisit: ({ visited }) => visited.some((folder) => exclusions.isExcluded(folder)),
    holds: () => false,
    mentions: () => false,
    redact,
  };
}

export function sourcesSwitchedOff({ agents, config }: Workspace): string[] {
  const { sources, jsonl_dirs: folders } = config;
  if (sources === 'auto') return [];
  // Naming a folder of canonical JSONL is enough to have it read.
  const on = [...sources, ...(folders.length > 0 ? ['jsonl_dir'] : [])];
  return agents.flatMap(({ source }) => (source && !on.includes(source.name) ? source.name : []));
}

function isWrittenIn({ session = '', project, file = '' }: Partial<Provenance>, tombstone: TombstoneTest): boolean {
  const { id = '', path = '' } = project ?? {};
  if (tombstone.kind === 'session') return isNeedle(session, tombstone);
  if (tombstone.kind === 'text') return holds([id, path && `${path}/`, file], tombstone);
  // A prompt history that names no project may tell of any.
  if (path === UNKNOWN_FOLDER && file.endsWith('history.jsonl')) return true;
  // The transcript's path stands in only where there is no project.
  return holds([id, path ? `${path}/` : file], tombstone);
}
