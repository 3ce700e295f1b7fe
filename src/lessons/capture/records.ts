// The sessions of one transcript file, however the agent stores them.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import type { Adapter, MutableFile, StoredSession } from '../../core/adapter.js';
import type { Workspace } from '../../core/workspace.js';
import type { TranscriptFile } from '../../read/tail/cursor.js';
import { readMutable } from '../../read/tail/mutable.js';
import { createReadContext, readingSetting } from '../../read/tail/reader.js';
import { readRecords } from '../../read/tail/whole-file.js';

export interface OpenSession extends StoredSession {
  file: TranscriptFile;
  adapter: Adapter;
}

/** A session's records can be read only during its visit. */
export async function visitSessions(
  workspace: Workspace,
  file: TranscriptFile,
  visit: (session: OpenSession) => void,
): Promise<void> {
  const adapter = workspace.agents.find(({ name }) => name === file.agent)?.source as Adapter;
  const { mutable } = adapter;
  if (!mutable) return visit({ file, adapter, key: '', modified: file.modified, records: () => readRecords(file) });

  // Borrow `readMutable` for its size limits and scratch folder. Returning no sessions keeps it from segmenting.
  const sessions = async (opened: MutableFile): Promise<StoredSession[]> => {
    for (const stored of await mutable.sessions(opened)) visit({ ...stored, file, adapter });
    return [];
  };
  const folder = mkdtempSync(join(tmpdir(), 'skillmine-'));
  try {
    const setting = { known: new Map(), scratch: join(folder, 'copy'), now: workspace.host.now() };
    const reader = readMutable(
      file,
      { ...adapter, mutable: { sessions } },
      createReadContext(readingSetting(workspace)),
      setting,
    );
    while (!(await reader.next()).done);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
