import type { PlacedRecord } from '../../core/adapter.js';
import { readChunks } from '../../core/system/bytes.js';
import { expandChunks, isCompressed } from './compressed.js';
import { LineSplitter } from './lines.js';
import { type ParsedLine, parseLine } from './records.js';

/** Every record in the first `size` bytes of a JSONL file, with no cursor. Null stands for damage. */
export function* readRecords({ path, size }: { path: string; size: number }): Generator<PlacedRecord> {
  const found: PlacedRecord[] = [];
  const take = (line: ParsedLine | null, offset: number): void => {
    if (!line || line.damaged) found.push([null, offset]);
    for (const record of line?.records ?? []) found.push([record, offset]);
  };
  const splitter = new LineSplitter(0, false, (line, offset) => take(line && parseLine(line), offset));
  for (const chunk of isCompressed(path) ? expandChunks(path, size) : readChunks(path, 0, size)) {
    splitter.push(chunk);
    yield* found.splice(0);
  }
  splitter.finish((line, offset) => {
    const parsed = parseLine(line);
    if (parsed.complete) take(parsed, offset);
    return parsed.complete;
  });
  yield* found;
}
