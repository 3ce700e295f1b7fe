// Takes one session's records through its adapter and the segmenter, however the records were stored.

import { basename } from 'node:path';
import type { Config } from '../../../state/generated/config.js';
import type { Adapter, DecodeContext } from '../../core/adapter.js';
import type { TraceEvent } from '../../core/event.js';
import type { Json } from '../../core/json.js';
import type { Place } from '../../core/moment.js';
import { withoutOwnText } from '../../text/context.js';
import type { Redact } from '../../text/redact/redact.js';
import { type Exclusions, UnclearFolderError } from '../project/exclusions.js';
import { ActionLog, type ActionsFound } from '../segment/actions.js';
import { type Findings, Segmenter } from '../segment/segmenter.js';
import { beginSegments } from '../segment/state.js';
import { READER_VERSION, type ReaderMemory, type TranscriptFile } from './cursor.js';
import { type Folder, type FolderLookup, foldersVisited } from './folders.js';

export interface ReadContext {
  config: Config;
  redact: Redact;
  home: string;
  exclusions: Exclusions;
  folder: FolderLookup;
}

export interface Drained extends Findings, ActionsFound {
  /** The folders that the session worked in, excluded ones too. These records hold no transcript text. */
  workplaces: Place[];
}

interface Decoder {
  /** Returns the record's events. */
  decode(record: Json, offset: number): TraceEvent[];
  /** Where the latest record is. */
  place(): Place;
  drain(): Drained;
}

export function beginMemory(file: TranscriptFile, firstPath: string, adapter: Adapter): ReaderMemory {
  const id = basename(firstPath).replace(/\.jsonl?(?:\.zst)?$/i, '');
  const session = {
    id,
    lineage: firstPath,
    cwd: '',
    remote: '',
    time: null,
    origin: adapter.name,
    headless: false,
    withdrawn: false,
  };
  return {
    v: READER_VERSION,
    session,
    adapter: adapter.begin(session, file.path),
    segments: beginSegments(),
    actions: { task: '', seq: 0, open: [], prompted: false, replied: null },
  };
}

export function createDecoder(
  file: TranscriptFile,
  memory: ReaderMemory,
  adapter: Adapter,
  { config, redact, folder, exclusions, home }: ReadContext,
): Decoder {
  const { session } = memory;
  let position = 0;
  let current: { cwd: string; remote: string; folder: Folder } | undefined;
  const here = (): Folder => {
    const { cwd, remote } = session;
    if (current?.cwd !== cwd || current.remote !== remote)
      current = { cwd, remote, folder: folder(cwd, remote, file.path) };
    return current.folder;
  };
  const place = (): Place => ({
    agent: adapter.name,
    origin: session.origin,
    session: session.id,
    project: here().project,
    visited: [],
    file: file.path,
    offset: position,
    time: session.time,
  });
  const segmenter = new Segmenter(memory.segments, { config, redact, session, place });
  const actions = new ActionLog(memory.actions, session, redact);
  const decoding: DecodeContext<unknown> = {
    session,
    state: memory.adapter,
    config,
    redact: (text) => (here().excluded ? '' : redact(text)),
  };
  const workplaces = new Map<Folder, Place>();
  const take = (event: TraceEvent): void => {
    const visited = event.kind === 'call' ? foldersVisited(event, session.cwd, home) : [];
    for (const path of visited) stopAt(exclusions.findUnreadable(path));
    if (visited.some((path) => exclusions.covers(path))) segmenter.leave();
    else segmenter.push(withoutOwnText(event), visited);
    actions.push(event, memory.segments.task);
  };
  return {
    drain() {
      const found = session.withdrawn ? [] : [...workplaces.values()];
      workplaces.clear();
      return { ...segmenter.drain(), ...actions.drain(), workplaces: found };
    },
    place,
    decode(record, offset) {
      if (session.withdrawn) return [];
      position = offset;
      const events = adapter.decode(record, decoding);
      if (events.length === 0) return events;
      stopAt(here().unreadable);
      if (!workplaces.has(here())) workplaces.set(here(), place());
      if (session.withdrawn || here().excluded) segmenter.leave();
      else for (const event of events) take(event);
      return events;
    },
  };
}

/** The cursor must not pass text that may yet turn out to be wanted, so the session is left for a later pass. */
function stopAt(unreadable: string | undefined): void {
  if (unreadable) throw new UnclearFolderError(unreadable);
}
