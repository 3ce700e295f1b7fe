// Tool results, and the person's words that some of them carry.

import type { TraceEvent } from '../../src/core/event.js';
import { asObject, asString, type Json, textOf } from '../../src/core/json.js';
import { withoutTags } from '../markup.js';
import { notRun } from '../messages.js';

const DENIAL = /^The user doesn't want to (?:proceed|take this action)/;
const REASON_LEAD = /the user said:|reason for the rejection:/;
const CANNED_REASON = /^The user wants to clarify these questions|^The user has indicated they have provided enough/;
const CLIENT_FOOTNOTE = "\n\nNote: The user's next message may contain";
const NOT_RUN =
  /^(?:<tool_use_error>(?:Sibling tool call errored|Cancelled)|This command requires approval|Claude requested permissions|Permission (?:to use|for this)|\[Request interrupted)/;

export function resultEvents(block: Json, record: Json): TraceEvent[] {
  const id = asString(block.tool_use_id) || undefined;
  const output = textOf(block.content);
  if (block.is_error !== true) {
    const details = asObject(record.toolUseResult);
    const unfinished = details.backgroundTaskId !== undefined || details.interrupted === true;
    return [{ kind: 'result', id, status: unfinished ? 'unknown' : 'ok', output }, ...answerEvents(details, record)];
  }
  const automatic = asObject(record.permissionDecision).source === 'config';
  if (!automatic && (DENIAL.test(output) || asString(record.userFeedback))) {
    const text = asString(record.userFeedback) || reasonIn(output);
    const events: TraceEvent[] = [{ kind: 'denied', id }];
    if (text && !CANNED_REASON.test(text)) events.push({ kind: 'user', via: 'denial', text, id: partId(record, id) });
    return events;
  }
  if (NOT_RUN.test(output) || (automatic && record.toolDenialKind)) return [notRun(id)];
  return [{ kind: 'result', id, status: 'error', output: withoutTags(output, ['system-reminder']) }];
}

function reasonIn(output: string): string {
  const lead = REASON_LEAD.exec(output);
  const reason = lead ? output.slice(lead.index + lead[0].length) : '';
  return withoutTags(reason.split(CLIENT_FOOTNOTE)[0] ?? '', ['system-reminder']);
}

function answerEvents(details: Json, record: Json): TraceEvent[] {
  // After a timeout, the client answers for the person.
  if (!details.answers || details.afkTimeoutMs !== undefined) return [];
  return Object.entries(asObject(details.answers)).map(([question, answer], index) => {
    const notes = asString(asObject(asObject(details.annotations)[question]).notes);
    const text = [...new Set([textOf(answer), notes])].filter(Boolean).join('\n');
    return { kind: 'user', via: 'answer', question, text, id: partId(record, index) };
  });
}

function partId(record: Json, part: string | number | undefined): string | undefined {
  return record.uuid ? `${asString(record.uuid)}/${part}` : undefined;
}
