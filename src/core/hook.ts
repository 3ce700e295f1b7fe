import type { ToolUse } from './action.js';
import type { Env } from './host.js';
import type { Json } from './json.js';

/** Names the state's folder on a hook's command line. It also marks that command as one that `connect` wrote. */
export const HOME_FLAG = '--skillmine-home';

/** With this variable set, a hook reports on its own health, and does nothing else. */
export const PROBE_VARIABLE = 'SKILLMINE_PROBE';

export interface HookEvent {
  /** A `reply` is the agent's words, where they are reported ahead of the `stop`. `before` and `after` are of a tool. */
  kind: 'start' | 'compacted' | 'prompt' | 'before' | 'after' | 'reply' | 'stop';
  /** The agent's own name for it. */
  name: string;
  session: string;
  cwd: string;
  /** The prompt, or the agent's last words. Null at a stop that a `reply` went before. */
  text: string | null;
  /** The agent says that no hook has made it go on since the user last spoke. */
  isFirstStop: boolean;
  transcript: string;
  /** The folder that the session started in, where the agent tells it. */
  top?: string | undefined;
  /** The user broke the turn off, so nothing may start it again. */
  isCutShort?: boolean;
  /** At a stop, the ids of the background commands that still run. */
  running?: string[];
  /** At a stop, the agent is only waiting for a subagent. */
  isWaiting?: boolean;
  /** For a prompt that the agent's client wrote, and not the user: the background commands whose end it reports. */
  notified?: FinishedCall[];
  /** For a call that runs a command or edits files. */
  tool?: HookedTool;
  /** After a call of any tool. */
  result?: { name: string; input: object; output: string; hasFailed(): boolean };
}

export interface HookedTool extends ToolUse {
  /** The call's own id, if it has one. */
  id: string;
  /** After the call. It may have to read the transcript. */
  hasFailed(): boolean;
  /** After the call, if the command still runs: the id under which its end will be reported, or ''. */
  task?: string | undefined;
}

/** `id` is that of the call, or of its background task. */
export type FinishedCall = ToolUse & { id: string; failed: boolean };

export interface HookAnswer {
  /** For the model, along with the prompt or the tool's result. */
  context?: string;
  /** For the model. Before a tool it stops the call, and at a stop it makes the model go on. */
  block?: string;
  /** For the person, who then lets the tool run or not. */
  ask?: string;
  /** For the person. */
  notice?: string;
}

/** One agent's way of putting both in JSON. */
export interface HookDialect {
  /** The context of an answer to a session's start does not reach the model. */
  isDeafAtStart?: boolean;
  /** At a stop, `text` has every reply since the user last spoke, each from a new line. */
  keepsEarlierReplies?: boolean;
  /** The agent can put a tool call to the user. Otherwise a check that would ask blocks. */
  canAsk(event: HookEvent): boolean;
  /** When context about a tool call reaches the model. */
  warns: 'before' | 'after';
  /** Null for an event that is of no concern. */
  read(input: Json, env: Env): HookEvent | null;
  /** The commands that the transcript shows to have ended, oldest first, since their events may be missing. */
  unreported?(event: HookEvent): FinishedCall[];
  /** What to print when there is no answer, for an agent that takes silence for a fault. */
  silence?: Json;
  /** Null prints nothing. */
  write(event: HookEvent, answer: HookAnswer): Json | null;
}
