import type { PlacedRecord } from '../../core/adapter.js';
import { isObject, type Json, parseJson, valueEnd } from '../../core/json.js';
import { chunksOf } from './compressed.js';
import { splitLines } from './lines.js';

/** Salvage gives up once it has scanned this many times the line's length, which keeps it linear. */
const SALVAGE_EFFORT = 16;
const MIN_SALVAGE_CHARS = 1 << 20;

const decoder = new TextDecoder();

export interface ParsedLine {
  records: Json[];
  /** Some of the line was not a record. */
  damaged: boolean;
  /** The line ends with a record that cannot be part of a longer one, so nothing more need be waited for. */
  complete: boolean;
}

export function parseLine(line: Buffer): ParsedLine {
  const text = decoder.decode(line).trim();
  const value = text ? parseJson(text) : undefined;
  return isObject(value) ? { records: [value], damaged: false, complete: true } : salvage(text);
}

/** A writer that crashes leaves half a record, and the next record is appended on the same line. */
function salvage(text: string): ParsedLine {
  const found: ParsedLine = { records: [], damaged: false, complete: false };
  const opening = /\{\s{0,8}"/g;
  let effort = Math.max(MIN_SALVAGE_CHARS, text.length * SALVAGE_EFFORT);
  let covered = 0;
  for (let match = opening.exec(text); match && effort > 0; match = opening.exec(text)) {
    const start = match.index;
    const end = valueEnd(text, start);
    effort -= Math.abs(end) - start;
    const value = end > 0 ? parseJson(text.slice(start, end)) : undefined;
    if (!isObject(value)) continue;
    opening.lastIndex = end;
    // After one of these, an object is most likely a value inside the torn record. It may be the next record
    // if the tear fell just there, and then nothing of the torn one can follow it.
    const nested = /[:,[]\s*$/.test(text.slice(Math.max(covered, start - 8), start));
    if (nested && end < text.length && text[end] !== '{') continue;
    found.damaged ||= text.slice(covered, start).trim() !== '';
    found.complete = end === text.length && !nested;
    found.records.push(value);
    covered = end;
  }
  found.damaged ||= covered < text.length;
  return found;
}

/** Every record in the first `size` bytes of a JSONL file, with no cursor. Null stands for damage. */
export function* readRecords({ path, size }: { path: string; size: number }): Generator<PlacedRecord> {
  for (const { bytes, offset, isOpen } of splitLines(chunksOf(path, 0, size))) {
    const line = bytes && parseLine(bytes);
    if (isOpen && !line?.complete) return;
    if (!line || line.damaged) yield [null, offset];
    for (const record of line?.records ?? []) yield [record, offset];
  }
}
