// The index holds no text of any edit, so a back-test of `forbid_text` reads it from the transcripts that still exist.

import type { TextEdit } from '../../core/action.js';
import type { Check } from '../../core/check.js';
import { memoize } from '../../core/memoize.js';
import { readChunks } from '../../core/system/bytes.js';
import { statOf } from '../../core/system/files.js';
import type { Workspace } from '../../core/workspace.js';
import { beginMemory } from '../../read/tail/decoder.js';
import { visitSessions } from '../../read/tail/sessions.js';
import type { PastAction } from '../../store/actions.js';
import { createRedactor } from '../../text/redact/redact.js';

/** What a tool answers when it has written over a file. What that file held before is not known. */
const OVERWRITTEN = /has been updated|overwrote/i;

/** Gives a session's edits their texts, where those hold a text that a check forbids. */
export function withEditedTexts(workspace: Workspace, checks: Check[]): (actions: PastAction[]) => PastAction[] {
  const wanted = checks.flatMap(({ forbid_text: text }) => text ?? []);
  const editsIn = memoize((agent: string) => memoize((path: string) => readEdits(workspace, agent, path, wanted)));
  return (actions) =>
    actions.map((action) => {
      const { agent, file, time, files } = action;
      return files && wanted.length > 0
        ? { ...action, texts: editsIn(agent)(file).get(`${time} ${files[0]}`)?.shift() }
        : action;
    });
}

/** By the time of the call and its first file, as the index has them. */
function readEdits(workspace: Workspace, agent: string, path: string, wanted: string[]): Map<string, TextEdit[][]> {
  const { config } = workspace;
  const edits = new Map<string, TextEdit[][]>();
  const stats = statOf(path);
  if (!stats?.isFile()) return edits;
  const file = { agent, path, size: stats.size, modified: stats.mtimeMs, inode: stats.ino };
  const redact = createRedactor(config);
  const holdsWanted = ({ added, removed }: TextEdit): boolean =>
    wanted.some((text) => added.includes(text) || removed?.includes(text));
  try {
    if (path.endsWith('.jsonl') && !mayHold(path, stats.size, wanted)) return edits;
    visitSessions(workspace, file, ({ adapter, records }) => {
      const { session, adapter: state } = beginMemory(file, path, adapter);
      const byCall = new Map<string | undefined, TextEdit[]>();
      for (const [record] of records())
        for (const event of record ? adapter.decode(record, { session, state, config, redact }) : []) {
          if (event.kind === 'result' && OVERWRITTEN.test(event.output) && byCall.get(event.id)?.[0]?.removed === null)
            byCall.get(event.id)?.splice(0);
          if (event.kind !== 'call' || !event.edit) continue;
          const texts = event.edit.texts.filter(holdsWanted).map((edit) => ({ ...edit, file: redact(edit.file) }));
          const key = `${session.time} ${redact(event.edit.files[0] ?? '')}`;
          edits.set(key, [...(edits.get(key) ?? []), texts]);
          byCall.set(event.id, texts);
        }
    });
  } catch {
    // A pass reports a transcript that cannot be read. Here it only has nothing more to try the check on.
    return edits;
  }
  return edits;
}

/** Searching is much faster than parsing. It looks for the longest part of each text that no JSON writer escapes. */
function mayHold(path: string, size: number, wanted: string[]): boolean {
  const parts = wanted.map(
    (text) => text.split(/[^\w .:;,()[\]{}@#!?*-]/).sort((a, b) => b.length - a.length)[0] ?? '',
  );
  let text = '';
  for (const chunk of readChunks(path, 0, size)) {
    text = text.slice(-Math.max(...parts.map(({ length }) => length))) + chunk.toString('latin1');
    if (parts.some((part) => text.includes(part))) return true;
  }
  return false;
}
