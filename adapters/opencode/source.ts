import { existsSync, readdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { type Adapter, LOCAL_ORIGIN, UNKNOWN_FOLDER } from '../../src/core/adapter.js';
import type { Host } from '../../src/core/host.js';
import { asObject, asString } from '../../src/core/json.js';
import { textsOf } from '../places.js';
import { readSessions } from './source-database.js';
import { promptEvents, replyEvents, type Thread } from './source-events.js';

/** Builds of other channels than the release have a database each. */
const DATABASE = /^opencode(?:-[\w.-]+)?\.db$/;

export const source: Adapter<Thread> = {
  name: 'opencode',
  roots(host) {
    const data = dataFolder(host);
    const named = host.env.OPENCODE_DB;
    return named && named !== ':memory:' ? [data, isAbsolute(named) ? named : join(data, named)] : [data];
  },
  // The folders below hold git snapshots and whole worktrees.
  layout: [],
  isTranscript: (fileName) => DATABASE.test(fileName),
  checkRoot(root) {
    const old = join(root, 'storage', 'session');
    if (!existsSync(old) || readdirSync(root).some((name) => DATABASE.test(name))) return null;
    if (readdirSync(old).length === 0) return null;
    return `The sessions in ${old} are from before OpenCode 1.2, and are not read. OpenCode 1.2 moves them into its database when it starts.`;
  },
  mutable: { sidecar: '-wal', sessions: readSessions },
  begin(session) {
    session.origin = LOCAL_ORIGIN;
    return { subagent: false, headless: false, busyUntil: 0 };
  },
  decode(record, { session, state }) {
    if (record.role === 'header') {
      session.lineage = asString(record.id);
      session.id = asString(record.root);
      session.cwd = asString(record.directory) || `${UNKNOWN_FOLDER}opencode`;
      state.subagent = record.root !== record.id;
      state.headless = session.headless = record.headless === true;
      return [];
    }
    const created = Number(asObject(record.time).created);
    session.time = new Date(created).toJSON() ?? session.time;
    if (record.role === 'assistant') return replyEvents(record, created, state);
    if (record.role === 'idle') state.busyUntil = 0;
    if (record.role === 'location-switched') session.cwd = asString(record.directory) || `${UNKNOWN_FOLDER}opencode`;
    const skills = textsOf(record.skills).map((name) => ({ kind: 'skill' as const, name }));
    return [...(record.role === 'user' ? promptEvents(record, created, state) : []), ...skills];
  },
};

/** OpenCode follows XDG on macOS and Windows too. */
export function dataFolder({ env, home }: Host): string {
  return join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode');
}
