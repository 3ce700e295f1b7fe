// A session as a numbered list of what was said, run and printed. It is streamed, and never held whole.

import type { TraceEvent } from '../../core/event.js';
import type { Place, Role } from '../../core/moment.js';
import type { Tally } from '../../read/segment/outcome.js';
import { takeCall } from '../../read/segment/state.js';
import { beginMemory, createDecoder, type ReadContext } from '../../read/tail/decoder.js';
import type { OpenSession } from '../../read/tail/sessions.js';
import { withoutOwnText } from '../../text/context.js';
import { isOwnCommand, withoutShownEntries } from './echoes.js';

const RECORDS_PER_DRAIN = 500;
const MAX_OPEN_CALLS = 64;
const ROLE_OF_RESULT = { ok: 'passed', error: 'failed', unknown: 'then' } as const;

export interface SessionEntry {
  /** From 1. It stays the same as the session grows. */
  number: number;
  /** `passed`, `failed` and `then` are what a command printed, by how it ended. */
  role: Role;
  /** Raw, so it must be redacted before it is cut or shown. Empty where the folder is excluded. */
  text: string;
  excluded: boolean;
  place: Place;
  /** The id that the miner gives the same words, if they make a moment. */
  moment: string | undefined;
  /** The tally goes on counting until the task ends. */
  task: { id: string; tally: Tally } | null;
}

type Line = Pick<SessionEntry, 'role' | 'text'>;

/** skillmine's own prompts, commands and output are left out. */
export function* readEntries({ file, adapter, records }: OpenSession, context: ReadContext): Generator<SessionEntry> {
  const memory = beginMemory(file, file.path, adapter);
  const { session, segments } = memory;
  const decoder = createDecoder(file, memory, adapter, context);
  const toLine = createLiner();
  let [number, count] = [0, 0];
  for (const [record, offset] of records()) {
    if (!record) continue;
    const events = decoder.decode(record, offset);
    if (session.withdrawn) return;
    if (++count % RECORDS_PER_DRAIN === 0) decoder.drain();
    const { task } = segments;
    if (task?.own) continue;
    const excluded = context.folder(session.cwd, session.remote, file.path).excluded || segments.away;
    const place = { ...decoder.place(), visited: task?.place.visited ?? [] };
    for (const event of events) {
      const line = toLine(withoutOwnText(event), session.headless);
      if (!line) continue;
      number += 1;
      const moment = event.kind === 'user' && task?.said?.offset === offset ? task.said.id : undefined;
      yield { number, role: line.role, text: excluded ? '' : line.text, excluded, place, moment, task };
    }
  }
}

function createLiner(): (event: TraceEvent, headless: boolean) => Line | null {
  const calls: { id: string | undefined; own: boolean }[] = [];
  let underway = false;
  const line = (role: Role, raw: string): Line | null => {
    const text = withoutShownEntries(raw);
    return /\S/.test(text) ? { role, text } : null;
  };
  return (event, headless) => {
    underway ||= event.kind === 'agent' || event.kind === 'call';
    switch (event.kind) {
      case 'user':
        return line(headless && !underway && event.via === 'prompt' ? 'script' : 'user', event.text);
      case 'brief':
        return line('task', event.text);
      case 'agent':
        return line('agent', event.text);
      case 'call': {
        const own = isOwnCommand(event.command ?? '');
        if (calls.push({ id: event.id, own }) > MAX_OPEN_CALLS) calls.shift();
        if (own) return null;
        return event.edit ? line('edited', event.edit.files.join(', ')) : line('ran', event.command ?? event.tool);
      }
      case 'result':
        return takeCall(calls, event.id)?.own ? null : line(ROLE_OF_RESULT[event.status], event.output);
      case 'denied':
        return takeCall(calls, event.id)?.own
          ? null
          : line('denied', '(the user refused that call, so it did not run)');
      default:
        return null;
    }
  };
}
