// Reads a transcript session by session. That is how a file is read that is not append-only: a changed session is
// decoded from its start, and since moments are saved by id, what was found before is updated and not doubled.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Adapter, MutableFile, StoredSession } from '../../core/adapter.js';
import { parseJson } from '../../core/json.js';
import { readRange } from '../../core/system/bytes.js';
import { MINUTE_MS } from '../../core/time.js';
import type { Workspace } from '../../core/workspace.js';
import { UnclearFolderError } from '../project/exclusions.js';
import { beginCursor, type SessionCursor, stampOf, type TranscriptFile } from './cursor.js';
import { beginMemory, createDecoder, type ReadContext } from './decoder.js';
import { MAX_LINE_BYTES } from './lines.js';
import type { Checkpoint } from './reader.js';
import { readRecords } from './records.js';

export interface OpenSession extends StoredSession {
  file: TranscriptFile;
  adapter: Adapter;
}

/** A document is one record, and is held whole as a line is. */
const MAX_DOCUMENT_BYTES = MAX_LINE_BYTES;
/** A document that breaks off is taken to be in the middle of a rewrite for this long. */
const REWRITE_MS = MINUTE_MS;

interface MutableOptions {
  known: Map<string, SessionCursor>;
  scratch: string;
  now: number;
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

class StillBeingWritten extends Error {}

/** One checkpoint for each changed session, then one for the file. */
export async function* readMutable(
  file: TranscriptFile,
  adapter: Adapter,
  context: ReadContext,
  setting: MutableOptions,
): AsyncGenerator<Checkpoint> {
  const cursor = beginCursor(file.path);
  let unclear: UnclearFolderError | undefined;
  // A killed pass may have left its scratch behind.
  rmSync(setting.scratch, { recursive: true, force: true });
  try {
    for (const stored of adapter.mutable?.sessions(openMutable(file, setting)) ?? []) {
      const revision = stored.revision ?? stampOf(file);
      const known = setting.known.get(stored.key);
      let read: ReturnType<typeof readSession> | undefined;
      try {
        if (known?.revision !== revision) read = readSession(file, stored, revision, adapter, context);
      } catch (error) {
        // The file's other sessions need not wait for this one.
        if (!(error instanceof UnclearFolderError)) throw error;
        unclear = error;
      }
      const counts = read?.session ?? known;
      cursor.records += counts?.records ?? 0;
      cursor.skipped += counts?.skipped ?? 0;
      if (read) yield { ...read, cursor: { ...cursor }, last: false };
    }
    if (unclear) throw unclear;
    yield { tasks: [], moments: [], workplaces: [], actions: [], failures: [], cursor, last: true };
  } catch (error) {
    if (!(error instanceof StillBeingWritten)) throw error;
  } finally {
    rmSync(setting.scratch, { recursive: true, force: true });
  }
}

function readSession(
  file: TranscriptFile,
  stored: StoredSession,
  revision: string,
  adapter: Adapter,
  context: ReadContext,
): Omit<Checkpoint, 'cursor' | 'last'> {
  const { drain, decode } = createDecoder(file, beginMemory(file, file.path, adapter), adapter, context);
  const session = { key: stored.key, revision, modified: stored.modified, records: 0, skipped: 0 };
  for (const [record, offset] of stored.records()) {
    session[record ? 'records' : 'skipped'] += 1;
    if (record) decode(record, offset);
  }
  return { ...drain(), session };
}

function openMutable(file: TranscriptFile, { scratch, now }: Omit<MutableOptions, 'known'>): MutableFile {
  const { path, modified } = file;
  return { path, modified, scratch, document: () => readDocument(file, now), lines: () => readRecords(file) };
}

function readDocument({ path, size, modified }: TranscriptFile, now: number): unknown {
  if (size > MAX_DOCUMENT_BYTES) {
    throw new Error(`it is over the limit of ${MAX_DOCUMENT_BYTES >> 20} MiB for a JSON document. Move it elsewhere`);
  }
  const text = new TextDecoder().decode(readRange(path, 0, size));
  const value = parseJson(text);
  if (value !== undefined) return value;
  if (now - modified < REWRITE_MS && /^\s*(?:\{|$)/.test(text)) throw new StillBeingWritten();
  throw new Error('it is not a whole JSON document in UTF-8. Mend or remove it');
}
