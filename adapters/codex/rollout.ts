/** What has to be remembered between the records of a rollout. */
export interface Rollout {
  /** The first header was read. Later ones belong to copied history. */
  identified: boolean;
  paginated: boolean;
  subagent: boolean;
  /** Lines below this ordinal are inherited from a parent. */
  firstOwnOrdinal: number;
  /** Review mode submits a canned prompt in the person's name. */
  reviewing: boolean;
  turn: string;
  /** A turn has had its prompt and is not over, so a further prompt is mid-turn. */
  working: boolean;
  /** "channel:digest" of prompts since the agent last acted. Each prompt is written on two channels. */
  heard: string[];
  /** The length of the agent's last message, kept to recognise the duplicate record that follows it. */
  spoken: number;
  /** Recent calls that were reported already, and those whose result was. */
  called: string[];
  returned: string[];
  /** A command still running, as [its handle, the call that waits for its result]. */
  running: [string, string][];
  /** Questions put to the person, as [id, redacted text]. */
  questions: [string, string][];
}

const MAX_REMEMBERED = 24;

export function beginRollout(): Rollout {
  return {
    identified: false,
    paginated: false,
    subagent: false,
    firstOwnOrdinal: 0,
    reviewing: false,
    turn: '',
    working: false,
    heard: [],
    spoken: 0,
    called: [],
    returned: [],
    running: [],
    questions: [],
  };
}

export function remember<T>(list: T[], entry: T): void {
  if (list.push(entry) > MAX_REMEMBERED) list.shift();
}
