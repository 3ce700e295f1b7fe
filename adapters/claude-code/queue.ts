// Words typed while the agent works never become a user record. They are enqueued, then either dequeued (and
// a user record follows) or removed (and given to the running turn). Newer clients also write an attachment.
import type { DecodeContext } from '../../src/core/adapter.js';
import { digest } from '../../src/core/digest.js';
import type { TraceEvent } from '../../src/core/event.js';
import { asObject, asString, type Json, textOf } from '../../src/core/json.js';
import { ends } from '../../src/text/cut.js';
import { isMarkedAsClient, typedText } from './prompt.js';

const MAX_QUEUED = 32;
const MAX_QUEUED_CHARS = 2000;

export interface PromptQueue {
  /** Oldest first. An entry that no person typed is kept as '', so that positions still match. */
  waiting: string[];
  /** Digests of prompts seen as a queue record or as an attachment, but not yet as both. Each is reported once. */
  delivered: string[];
}

export function queueEvents(record: Json, queue: PromptQueue, context: DecodeContext<unknown>): TraceEvent[] {
  const content = textOf(record.content);
  if (record.operation === 'enqueue') {
    queue.waiting = [...queue.waiting, wordsOf(content, context)].slice(-MAX_QUEUED);
    return [];
  }
  if (record.operation === 'popAll') queue.waiting = [];
  if (record.operation !== 'dequeue' && record.operation !== 'remove') return [];

  // Older clients do not say which entry left the queue.
  const position = content ? queue.waiting.indexOf(wordsOf(content, context)) : 0;
  const text = position < 0 ? wordsOf(content, context) : (queue.waiting.splice(position, 1)[0] ?? '');
  if (record.operation === 'dequeue') return [];
  context.session.id = asString(record.sessionId) || context.session.id;
  return deliver(text, 'queue', queue);
}

export function attachmentEvents(record: Json, queue: PromptQueue, context: DecodeContext<unknown>): TraceEvent[] {
  const attachment = asObject(record.attachment);
  if ((attachment.commandMode ?? 'prompt') !== 'prompt' || isMarkedAsClient(attachment)) return [];
  return deliver(wordsOf(textOf(attachment.prompt), context), 'attachment', queue);
}

// A fork copies the attachment and not the queue records, so neither record's id can name the prompt.
// The event has no id, so the prompt is identified by the task that it arrived in.
function deliver(text: string, by: 'queue' | 'attachment', queue: PromptQueue): TraceEvent[] {
  if (!text) return [];
  const twin = queue.delivered.indexOf(digest(by === 'queue' ? 'attachment' : 'queue', text));
  if (twin >= 0) {
    queue.delivered.splice(twin, 1);
    return [];
  }
  queue.delivered = [...queue.delivered, digest(by, text)].slice(-MAX_QUEUED);
  return [{ kind: 'user', via: 'mid_turn', text }];
}

function wordsOf(content: string, context: DecodeContext<unknown>): string {
  const text = typedText(content);
  return /^\/[\w:-]+$/.test(text) ? '' : ends(context.redact(text), MAX_QUEUED_CHARS);
}
