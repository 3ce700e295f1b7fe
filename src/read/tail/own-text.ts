import type { TraceEvent } from '../../core/event.js';

const OPENING = '<skillmine-context>';
const CLOSING = '</skillmine-context>';

/** What skillmine injects comes back in transcripts. Mining it would let a lesson vouch for itself. */
export function withoutOwnText(event: TraceEvent): TraceEvent {
  if (event.kind === 'result') {
    if (!event.output.includes(OPENING)) return event;
    // Where it is given as the reason, one of skillmine's checks stopped the call, and the rest only says so.
    const isReason = event.status === 'error' && event.output.includes(`: ${OPENING}`);
    return { ...event, output: isReason ? '' : strip(event.output) };
  }
  return 'text' in event && event.text.includes(OPENING) ? { ...event, text: strip(event.text) } : event;
}

function strip(text: string): string {
  let kept = '';
  let position = 0;
  for (let open = text.indexOf(OPENING); open >= 0; open = text.indexOf(OPENING, position)) {
    const close = text.indexOf(CLOSING, open);
    // An unclosed tag at the start of a line is ours, cut short by the client. Elsewhere, somebody only mentions the tag.
    if (close < 0) return kept + text.slice(position, open === 0 || text[open - 1] === '\n' ? open : undefined);
    kept += text.slice(position, open);
    position = close + CLOSING.length;
  }
  return kept + text.slice(position);
}
