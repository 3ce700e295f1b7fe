// The tag around all that skillmine tells an agent. That text comes back in transcripts, and even in prompts. It is
// taken out of both, or a lesson could vouch for itself.

import type { TraceEvent } from '../core/event.js';

const OPEN = '<skillmine-context>';
const CLOSE = '</skillmine-context>';

export function wrapContext(text: string): string {
  return `${OPEN}\n${defuse(text)}\n${CLOSE}`;
}

/** Keeps a lesson from closing the tag that it stands in, or the one that Claude Code puts around that. */
export function defuse(text: string): string {
  return text.replace(/<(?=[\s/]{0,16}(?:skillmine-context|system-reminder))/gi, '&lt;');
}

export function withoutOwnText(event: TraceEvent): TraceEvent {
  if (event.kind === 'result') {
    if (!event.output.includes(OPEN)) return event;
    // Where it is given as the reason, one of skillmine's checks stopped the call, and the rest only says so.
    const isReason = event.status === 'error' && event.output.includes(`: ${OPEN}`);
    return { ...event, output: isReason ? '' : withoutContext(event.output) };
  }
  return 'text' in event && event.text.includes(OPEN) ? { ...event, text: withoutContext(event.text) } : event;
}

export function withoutContext(text: string): string {
  let kept = '';
  let position = 0;
  for (let open = text.indexOf(OPEN); open >= 0; open = text.indexOf(OPEN, position)) {
    const close = text.indexOf(CLOSE, open);
    // An unclosed tag at the start of a line is ours, cut short by the client. Elsewhere, somebody only mentions the tag.
    if (close < 0) return kept + text.slice(position, open === 0 || text[open - 1] === '\n' ? open : undefined);
    kept += text.slice(position, open);
    position = close + CLOSE.length;
  }
  return kept + text.slice(position);
}
