import { basename, dirname, join } from 'node:path';
import { type Adapter, LOCAL_ORIGIN } from '../../src/core/adapter.js';
import { asString } from '../../src/core/json.js';
import { readChat } from './source-chat.js';
import { type Chat, promptEvents, replyEvents } from './source-events.js';

export const source: Adapter<Chat> = {
  name: 'gemini',
  roots({ home, env }) {
    const base = env.GEMINI_CLI_HOME || home;
    // Under its macOS sandbox, the CLI keeps its sessions in the cache.
    return [join(base, '.gemini', 'tmp'), ...(process.platform === 'darwin' ? [join(base, '.cache/.gemini/tmp')] : [])];
  },
  layout: ['*', 'chats', '**'],
  isTranscript: (fileName) => /^[^.].*\.jsonl?$/.test(fileName),
  mutable: { sessions: (file) => [readChat(file)] },
  begin(session, path) {
    session.origin = LOCAL_ORIGIN;
    // A subagent's file lies in a folder named after the session that started it.
    const folder = basename(dirname(path));
    return { parent: folder === 'chats' ? '' : folder, subagent: folder !== 'chats' };
  },
  decode(record, { session, state }) {
    session.time = asString(record.timestamp) || session.time;
    if (record.type === 'user') return promptEvents(record, state);
    if (record.type === 'gemini') return replyEvents(record, state);
    if (record.type === 'info' && record.content === 'Request cancelled.') {
      return state.subagent ? [] : [{ kind: 'interrupted' }];
    }
    if (record.type === 'header') {
      session.lineage = asString(record.sessionId) || session.lineage;
      session.id = state.parent || asString(record.sessionId) || session.id;
      session.cwd = asString(record.cwd);
      state.subagent ||= record.kind === 'subagent';
    }
    return [];
  },
};
