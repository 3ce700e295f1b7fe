import type { Json } from './json.js';

/** The adapters strip all that stands in this tag, so that it is never mined. */
export const CONTEXT_TAG = 'skillmine-context';

/** Names the state's folder on a hook's command line. It also marks that command as one that `connect` wrote. */
export const HOME_FLAG = '--skillmine-home';

export interface HookEvent {
  /** A `reply` is the agent's words, where they are reported ahead of the `stop`. */
  kind: 'start' | 'prompt' | 'reply' | 'stop';
  session: string;
  cwd: string;
  /** The prompt, or the agent's last words. Null at a stop that a `reply` went before. */
  text: string | null;
  /** The agent says that no hook has made it go on since the user last spoke. */
  isFirstStop: boolean;
  transcript: string;
}

export interface HookAnswer {
  /** For the model, along with the prompt. */
  context?: string;
  /** For the model, which must then go on. */
  block?: string;
  /** For the person. */
  notice?: string;
}

/** One agent's way of putting both in JSON. */
export interface HookDialect {
  /** Null for an event that is of no concern. */
  read(input: Json): HookEvent | null;
  /** Null prints nothing. */
  write(event: HookEvent, answer: HookAnswer): Json | null;
}
