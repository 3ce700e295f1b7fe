import { statSync } from 'node:fs';
import { type Lesson, validateLesson } from '../../state/generated/lesson.js';
import { parseJson } from '../core/json.js';
import { readChunks } from '../core/system/bytes.js';
import { fingerprintAt } from '../read/tail/cursor.js';

/** More than this takes longer than a prompt should wait. The next pass or command indexes it. */
const MAX_UNINDEXED_BYTES = 4 * 1024 * 1024;

/** The revisions after a position, or all of them. Undefined if they are too many, or the journal was rewritten. */
export function readLessonsAfter(
  path: string,
  position: { offset: number; fingerprint: string } | null,
): Lesson[] | undefined {
  const { size } = statSync(path);
  const start = position?.offset ?? 0;
  if (size < start || size - start > MAX_UNINDEXED_BYTES) return undefined;
  if (position && fingerprintAt(path, start) !== position.fingerprint) return undefined;
  const bytes = Buffer.concat(Array.from(readChunks(path, start, size), (chunk) => Buffer.from(chunk)));
  return new TextDecoder()
    .decode(bytes)
    .split('\n')
    .map(parseJson)
    .filter((record) => validateLesson(record));
}
