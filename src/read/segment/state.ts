// The segmenter's memory. It is stored with the cursor, so it is JSON, bounded in size and redacted.
import type { Failure, Moment, MomentLine, Place, Step } from '../../core/moment.js';
import { emptyTally, type Tally } from './outcome.js';

export interface SegmentState {
  /** A program writes this session's prompts. */
  programmed?: boolean;
  task: OpenTask | null;
  /** The end of the agent's last message, and its last command or edit. */
  lastWords: string;
  lastAction: MomentLine | null;
  /** The task entered an excluded folder. The agent may talk about it, so its words are skipped until the next request. */
  away: boolean;
  /** The person stopped the agent, and has not yet said why. */
  stopped: boolean;
  /** The agent has spoken or acted in this session, so further prompts are follow-ups. */
  underway: boolean;
  /** How often each id-less turn has been seen, by digest. */
  repeats: Record<string, number>;
  distinctTurns: number;
}

export interface OpenTask {
  id: string;
  place: Place;
  request: string;
  /** The start of the agent's latest message, where it sums up. */
  closingWords: string;
  /** The request is a person's own words. */
  asked: boolean;
  /** It opened with one of skillmine's own prompts. */
  own: boolean;
  extent: number;
  /** The size of all its text, before cutting. */
  chars: number;
  tally: Tally;
  steps: Step[];
  files: string[];
  skills: string[];
  /** Calls that have no result yet. */
  calls: OpenCall[];
  failures: Failure[];
  /** The latest failures that nothing has mended yet. */
  unfixed: OpenFailure[];
  /** The latest words of the person, until it is known what the agent did next. */
  said: Moment | null;
}

export interface OpenCall {
  id: string;
  /** Its number within the task. */
  ordinal: number;
  /** Redacted. Empty unless it is a command that is not routine. */
  command: string;
  /** The call in short, routine or not, in case it is denied. */
  summary: string;
  /** As a failure would hold them. */
  tool: string;
  text: string;
  isEdit: boolean;
  check: boolean;
}

export interface OpenFailure {
  failure: Failure;
  /** How many calls had been made when it failed. */
  seenAt: number;
  /** It does more than look around. */
  acts: boolean;
  edited: boolean;
  /** The commands that have changed something since. */
  between: string[];
}

export function beginSegments(): SegmentState {
  return {
    task: null,
    lastWords: '',
    lastAction: null,
    away: false,
    stopped: false,
    underway: false,
    repeats: {},
    distinctTurns: 0,
  };
}

export function beginTask(id: string, place: Place, request: string, own: boolean): OpenTask {
  const lists = { steps: [], files: [], skills: [], calls: [], failures: [], unfixed: [] };
  return {
    id,
    place,
    request,
    closingWords: '',
    asked: false,
    own,
    extent: 0,
    chars: 0,
    tally: emptyTally(),
    said: null,
    ...lists,
  };
}

/** Removes the call that a result answers from `calls`, and returns it. A result with no id answers the oldest. */
export function takeCall<T extends { id?: string | undefined }>(calls: T[], id: string | undefined): T | undefined {
  const position = id ? calls.findLastIndex((call) => call.id === id) : 0;
  return position < 0 ? undefined : calls.splice(position, 1)[0];
}
