// Reads the agents' prompt histories, for the turns of sessions whose transcripts were deleted before they were read.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { FoundSource } from '../../../agents/sources.js';
import { type Adapter, type PastPrompt, UNKNOWN_FOLDER } from '../../../core/adapter.js';
import { digest } from '../../../core/digest.js';
import { isSystemError, messageOf } from '../../../core/errors.js';
import type { Moment } from '../../../core/moment.js';
import { readChunks } from '../../../core/system/bytes.js';
import { HISTORY_ORIGIN } from '../../../core/theme.js';
import type { Workspace } from '../../../core/workspace.js';
import { saidWords } from '../../../read/segment/lines.js';
import { fingerprintAt } from '../../../read/tail/cursor.js';
import { splitLines } from '../../../read/tail/lines.js';
import { createReadContext, readingSetting } from '../../../read/tail/reader.js';
import { parseLine } from '../../../read/tail/records.js';
import { momentWithout } from '../../../store/erase/rows.js';
import { dropTranscribedPrompts, hasTranscript, NO_SESSION, savePastPrompt } from '../../../store/findings.js';
import { getMeta, setMeta } from '../../../store/meta.js';
import type { Store } from '../../../store/store.js';
import { everForgotten, isForgottenId } from '../../../store/tombstones.js';
import { isCourtesy } from '../../../text/terms.js';
import { authorOf } from '../../../text/typed.js';

/** A shell line, or a command with nothing said to the agent. */
const NO_WORDS = /^!|^\/[\w:-]+$/;

/** Call it once the transcripts are read. Returns a sentence for each file that could not be read. */
export function readPrompts(
  store: Store,
  workspace: Workspace,
  sources: FoundSource[],
  hasNewTranscripts: boolean,
): string[] {
  const read = getMeta(store, 'prompts_read') ?? {};
  if (!workspace.config.prompt_history) return [];
  const settings = getMeta(store, 'reading_settings') ?? '';
  const problems: string[] = [];
  let hasNews = hasNewTranscripts && Object.keys(read).length > 0;
  const histories = sources.flatMap(({ adapter, homes }) =>
    homes.flatMap((home) => (adapter.prompts ? { adapter, path: join(home, adapter.prompts.file) } : [])),
  );
  for (const { adapter, path } of histories) {
    try {
      const size = statSync(path, { throwIfNoEntry: false })?.size;
      if (!size) continue;
      const known = read[path];
      const goesOn =
        known?.settings === settings && known.offset <= size && fingerprintAt(path, known.offset) === known.fingerprint;
      if (goesOn && known.offset === size) continue;
      store.write(() => {
        const offset = readFrom(store, workspace, adapter, { path, from: goesOn ? known.offset : 0, size });
        read[path] = { offset, fingerprint: fingerprintAt(path, offset), settings };
        setMeta(store, 'prompts_read', read);
      });
      hasNews = true;
    } catch (error) {
      if (!isSystemError(error)) throw error;
      problems.push(`Cannot read ${path}: ${messageOf(error)}.`);
    }
  }
  if (hasNews) store.write(() => dropTranscribedPrompts(store));
  return problems;
}

/** Returns where the next read starts: after the last whole line, or at a prompt whose folder may be excluded. */
function readFrom(
  store: Store,
  workspace: Workspace,
  adapter: Adapter,
  { path, from, size }: { path: string; from: number; size: number },
): number {
  const { folder, redact } = createReadContext(readingSetting(workspace));
  let firstWithheld = size;
  const forgotten = everForgotten(store);
  const toMoment = ({ text, session, cwd, time }: PastPrompt, offset: number): Moment | undefined => {
    const date = new Date(time);
    if (!date.getTime() || NO_WORDS.test(text.trim()) || hasTranscript(store, adapter.name, session)) return undefined;
    // Any exclusion covers an unknown folder.
    const { project, excluded, unreadable } = folder(cwd || UNKNOWN_FOLDER, '', path);
    if (unreadable) firstWithheld = Math.min(firstWithheld, offset);
    const words = excluded || authorOf(text) !== 'person' ? '' : redact(text).trim();
    if (isCourtesy(words)) return undefined;
    const id = digest(HISTORY_ORIGIN, adapter.name, session, time, text);
    return {
      id,
      task: id,
      kind: 'said',
      priority: 0,
      extent: 0,
      lines: [['user', saidWords(words)]],
      agent: adapter.name,
      origin: HISTORY_ORIGIN,
      // Early clients recorded no session. A day in a project stands in for one.
      session: session || `${NO_SESSION}${digest(cwd, date.toISOString().slice(0, 10))}`,
      project,
      visited: [],
      file: path,
      offset,
      time: date.toISOString(),
    };
  };
  for (const { bytes, offset, isOpen } of splitLines(readChunks(path, from, size), from)) {
    const line = bytes && parseLine(bytes);
    if (isOpen && !line?.complete) return Math.min(offset, firstWithheld);
    for (const record of line?.records ?? []) {
      const moment = adapter.prompts && toMoment(adapter.prompts.decode(record), offset);
      if (moment && !isForgottenId(store, moment.id) && momentWithout(moment, forgotten))
        savePastPrompt(store, moment, workspace.host.now());
    }
  }
  return firstWithheld;
}
