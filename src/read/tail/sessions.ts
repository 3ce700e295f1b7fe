// The sessions of one transcript file, however the agent stores them.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import type { Adapter, StoredSession } from '../../core/adapter.js';
import type { Workspace } from '../../core/workspace.js';
import type { TranscriptFile } from './cursor.js';
import { openMutable, StillBeingWritten } from './mutable.js';
import { readRecords } from './records.js';

export interface OpenSession extends StoredSession {
  file: TranscriptFile;
  adapter: Adapter;
}

/** A session's records can be read only during its visit. */
export function visitSessions(
  { agents, host }: Pick<Workspace, 'agents' | 'host'>,
  file: TranscriptFile,
  visit: (session: OpenSession) => void,
): void {
  const adapter = agents.find(({ name }) => name === file.agent)?.source as Adapter;
  if (!adapter.mutable) {
    visit({ file, adapter, key: '', modified: file.modified, records: () => readRecords(file) });
    return;
  }
  const folder = mkdtempSync(join(tmpdir(), 'skillmine-'));
  try {
    const opened = openMutable(file, { scratch: join(folder, 'copy'), now: host.now() });
    for (const stored of adapter.mutable.sessions(opened)) visit({ ...stored, file, adapter });
  } catch (error) {
    if (!(error instanceof StillBeingWritten)) throw error;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
