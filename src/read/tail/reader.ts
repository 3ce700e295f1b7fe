import type { Alias } from '../../../state/generated/alias.js';
import type { Config } from '../../../state/generated/config.js';
import type { Adapter } from '../../core/adapter.js';
import { memoizeLast } from '../../core/memoize.js';
import type { Workspace } from '../../core/workspace.js';
import { createRedactor } from '../../text/redact/redact.js';
import { Exclusions } from '../project/exclusions.js';
import { readAliases } from '../project/known.js';
import { Projects } from '../project/projects.js';
import { chunksOf, isCompressed } from './compressed.js';
import { type Cursor, fingerprintAt, type SessionCursor, type TranscriptFile } from './cursor.js';
import { beginMemory, createDecoder, type Drained, type ReadContext } from './decoder.js';
import { createFolderLookup } from './folders.js';
import { LineSplitter } from './lines.js';
import { type ParsedLine, parseLine } from './records.js';

/** A long file is committed in parts, which keeps memory flat and bounds the work that a crash repeats. */
export const CHECKPOINT_BYTES = 4 << 20;
const CLOSING_BRACE = 0x7d;

/** A cursor and all that was found up to it. They are committed together. */
export interface Checkpoint extends Drained {
  cursor: Cursor;
  /** The file has been read to its end. */
  last: boolean;
  /** In a mutable file: the session that was read, and when it last changed. */
  session?: SessionCursor & { modified: number };
}

/** All that reading depends on. It is JSON, so that a thread can be handed it. */
export interface ReadingSetting {
  config: Config;
  home: string;
  aliases: Alias[];
}

export function readingSetting({ config, host, paths }: Workspace): ReadingSetting {
  return { config, home: host.home, aliases: readAliases(paths) };
}

export function createReadContext({ config, home, aliases }: ReadingSetting): ReadContext {
  const exclusions = new Exclusions(config, home, new Projects(aliases));
  // The segmenter and the action log each redact a call's command.
  const redact = memoizeLast(createRedactor(config));
  return { config, home, exclusions, redact, folder: createFolderLookup(exclusions, home) };
}

/** Reads a file from `from` to the size that it had when listed. */
export function* readTranscript(
  file: TranscriptFile,
  from: Cursor,
  adapter: Adapter,
  context: ReadContext,
): Generator<Checkpoint> {
  const cursor = { ...from };
  const memory = from.memory ? structuredClone(from.memory) : beginMemory(file, from.firstPath, adapter);
  const { drain, decode } = createDecoder(file, memory, adapter, context);

  const take = (line: ParsedLine, offset: number): void => {
    const records = adapter.isRecord ? line.records.filter(adapter.isRecord) : line.records;
    if (line.damaged || records.length < line.records.length) cursor.skipped += 1;
    cursor.records += records.length;
    for (const record of records) decode(record, offset);
  };
  const splitter = new LineSplitter(cursor.offset, cursor.overlong, (line, offset) => {
    if (line === null) cursor.skipped += 1;
    else {
      const parsed = skimLine(line, adapter);
      if (parsed) take(parsed, offset);
      else cursor.records += 1;
    }
  });
  const checkpoint = (last: boolean): Checkpoint => {
    const { offset, overlong } = splitter;
    const fingerprint = isCompressed(file.path) ? '' : fingerprintAt(file.path, offset);
    Object.assign(cursor, { offset, overlong, fingerprint });
    return { ...drain(), cursor: { ...cursor, memory: last ? memory : structuredClone(memory) }, last };
  };

  for (const chunk of chunksOf(file.path, cursor.offset, file.size)) {
    splitter.push(chunk);
    if (splitter.offset - cursor.offset >= CHECKPOINT_BYTES) yield checkpoint(false);
  }
  splitter.finish((line, offset) => {
    const parsed = parseLine(line);
    if (parsed.complete) take(parsed, offset);
    return parsed.complete;
  });
  yield checkpoint(true);
}

/** Null for a record of no interest. Whatever looks damaged is parsed whole. */
function skimLine(line: Buffer, adapter: Adapter): ParsedLine | null {
  const skimmed = adapter.skim && line[line.length - 1] === CLOSING_BRACE ? adapter.skim(line) : line;
  if (skimmed === null) return null;
  const parsed = parseLine(skimmed);
  return parsed.damaged && skimmed !== line ? parseLine(line) : parsed;
}
