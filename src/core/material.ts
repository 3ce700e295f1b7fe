import type { Evidence } from '../../state/generated/candidate.js';
import { LOCAL_ORIGIN, UNKNOWN_FOLDER } from './adapter.js';
import { type Candidate, textFieldsOf } from './candidate.js';
import type { Moment, Place, Provenance, Task } from './moment.js';

/** A piece of private text, with every place that it came from. Nothing else may enter a prompt. */
export interface Material {
  /** A text, or any JSON value that holds texts. */
  text: unknown;
  from: Provenance[];
  /** It may go nowhere, whatever it came from. */
  withheld?: boolean;
}

/** Only a route that takes everything takes such text, and only while nothing is excluded. */
const NOWHERE: Provenance = {
  origin: LOCAL_ORIGIN,
  session: '',
  project: { id: '', path: UNKNOWN_FOLDER },
  visited: [],
  file: '',
  time: null,
};

export function materialOfMoment(moment: Moment): Material {
  return { text: moment.lines.map(([, text]) => text), from: [moment] };
}

export function materialOfTask(task: Place & Pick<Task, 'request' | 'steps'>): Material {
  return { text: [task.request, task.steps], from: [task] };
}

export function materialOf(candidate: Candidate): Material {
  const { evidence, also_from: others = [], withheld } = candidate;
  const quoted = evidence.map(({ quote, context }) => [quote, context]);
  const from = evidence.length > 0 ? [...evidence, ...others].map(provenanceOf) : [NOWHERE];
  return {
    text: [textFieldsOf(candidate), candidate.key, quoted],
    from,
    withheld: withheld || candidate.kind === 'proposal',
  };
}

export function provenanceOf(entry: Whence): Provenance {
  const {
    origin = LOCAL_ORIGIN,
    session_id: session,
    project: path,
    project_id: id = '',
    visited = [],
    file,
    time,
  } = entry;
  return { agent: entry.agent, origin, session, project: { id, path }, visited, file, time };
}

export function placeOf(entry: Evidence): Place {
  return { ...provenanceOf(entry), agent: entry.agent, offset: entry.offset };
}

type Whence = Pick<Evidence, 'origin' | 'session_id' | 'project' | 'project_id' | 'visited' | 'file' | 'time'> & {
  agent?: string;
};

export function whenceOf({ origin, session, project, visited, file, time }: Provenance): Whence {
  return {
    origin,
    session_id: session,
    project: project.path,
    project_id: project.id,
    ...(visited.length > 0 && { visited }),
    file,
    time,
  };
}

/** The least that evidence holds. `placeOf` reads it back. */
export function quoteAt(place: Place, quote: string): Evidence {
  return { quote, agent: place.agent, ...whenceOf(place), offset: place.offset };
}
