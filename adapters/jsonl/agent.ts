import { dirname, relative, sep } from 'node:path';
import { type Adapter, LOCAL_ORIGIN } from '../../src/core/adapter.js';
import type { Agent } from '../../src/core/agent.js';
import { type TraceEvent, UNIQUE_ID_LENGTH } from '../../src/core/event.js';
import { asObject, asString, type Json, textOf } from '../../src/core/json.js';
import { assistantEvents, blocksOf, resultsIn } from '../messages.js';

/** The format for agents that have no adapter: see docs/agents.md. */
const source: Adapter<{ named: boolean }> = {
  name: 'jsonl_dir',
  roots: (_host, config) => config.jsonl_dirs,
  isTranscript: (fileName) => /\.jsonl$/i.test(fileName),
  begin: () => ({ named: false }),
  isRecord({ type, message }) {
    const { content } = asObject(message);
    if (type === 'user' || type === 'assistant') return typeof content === 'string' || Array.isArray(content);
    // Other record types are allowed. A misspelt "user" or "assistant" counts as a skipped line.
    return typeof type === 'string' && !/^\W*(?:user|assistant)\W*$/i.test(type);
  },
  decode(record, { session, state, config }) {
    if (!state.named) session.id = sessionName(session.lineage, config.jsonl_dirs) ?? session.id;
    state.named = true;
    session.origin = LOCAL_ORIGIN;
    session.id = asString(record.sessionId) || session.id;
    session.cwd = asString(record.cwd) || session.cwd;
    session.time = asString(record.timestamp) || session.time;
    const content = asObject(record.message).content;
    if (record.type === 'assistant') return assistantEvents(content);
    return record.type === 'user' ? userEvents(blocksOf(content), asString(record.uuid)) : [];
  },
};

export const canonicalJsonl: Agent = { name: source.name, title: 'canonical JSONL', source };

/** The file's path within its folder, since exporters often write `run-1/session.jsonl`, `run-2/session.jsonl`. */
function sessionName(path: string, folders: string[]): string | undefined {
  const index = folders.findIndex((folder) => path.startsWith(folder + sep));
  const folder = folders[index];
  if (folder === undefined) return undefined;
  // Two folders may hold files of one name.
  return relative(index === 0 ? folder : dirname(folder), path)
    .replaceAll(sep, '/')
    .replace(/\.jsonl$/i, '');
}

function userEvents(blocks: Json[], uuid: string): TraceEvent[] {
  const events = resultsIn(blocks);
  const text = textOf(blocks.filter((block) => block.type === 'text'));
  if (text) events.push({ kind: 'user', via: 'prompt', text, id: uuid.length >= UNIQUE_ID_LENGTH ? uuid : undefined });
  return events;
}
