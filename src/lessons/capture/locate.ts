// Finds the session that a command asks for. The index is not used, since it may be minutes behind, or absent.

import { basename, isAbsolute, resolve } from 'node:path';
import { findSources } from '../../agents/sources.js';
import { messageOf, SkillmineError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { resolveLinks } from '../../read/project/paths.js';
import { findRepository } from '../../read/project/repository.js';
import type { TranscriptFile } from '../../read/tail/cursor.js';
import type { ReadContext } from '../../read/tail/decoder.js';
import { listTranscripts } from '../../read/tail/discover.js';
import { createReadContext, readingSetting } from '../../read/tail/reader.js';
import { type OpenSession, visitSessions } from '../../read/tail/sessions.js';
import { readEntries, type SessionEntry } from './entries.js';

/** What agents set for the commands that they run. */
const SESSION_VARIABLES = [
  'CLAUDE_CODE_SESSION_ID',
  'CODEX_THREAD_ID',
  'COPILOT_AGENT_SESSION_ID',
  'OPENCODE_SESSION_ID',
];
const MIN_PREFIX_CHARS = 6;
/** A session in which nobody speaks within this many entries is a subagent's. */
const ENTRIES_TO_PEEK = 500;

export interface SessionChoice {
  /** An id, the start of one, or a transcript's path. By default, the current session. */
  session?: string | undefined;
  cwd: string;
}

interface Located {
  file: TranscriptFile;
  key: string;
  modified: number;
  id: string;
}

/** Returns the session's id if it is the wanted session, and else null. */
type Test = (session: OpenSession) => string | null;

/** Hands the entries of the chosen session to `read`. */
export async function readChosenSession<T>(
  workspace: Workspace,
  choice: SessionChoice,
  read: (entries: Iterable<SessionEntry>, context: ReadContext) => T,
): Promise<T> {
  const context = createReadContext(readingSetting(workspace));
  const { file, key } = locate(workspace, choice, context);
  const results: T[] = [];
  visitSessions(workspace, file, (session) => {
    if (session.key === key) results.push(read(readEntries(session, context), context));
  });
  if (results.length === 0) throw new SkillmineError(`${file.path} is being rewritten. Try again.`);
  return results[0] as T;
}

export function excludedError(what: string): SkillmineError {
  return new SkillmineError(
    `${what} is kept out by "scope" or "exclude_projects", so nothing of it is shown or stored.`,
  );
}

function locate(workspace: Workspace, { session, cwd }: SessionChoice, context: ReadContext): Located {
  const { files, problems } = listTranscripts(findSources(workspace), workspace.paths.home);
  files.sort((a, b) => b.modified - a.modified);
  const search = (among: TranscriptFile[], test: Test, newestOnly: boolean): Located[] => {
    const found: Located[] = [];
    for (const file of among) {
      if (newestOnly && found.some(({ modified }) => modified >= file.modified)) break;
      try {
        visitSessions(workspace, file, (each) => {
          const id = test(each);
          if (id !== null) found.push({ file, key: each.key, modified: each.modified, id });
        });
      } catch (error) {
        problems.push(`Cannot read ${file.path}: ${messageOf(error)}.`);
      }
    }
    return found.sort((a, b) => b.modified - a.modified);
  };
  const fail = (message: string): never => {
    throw new SkillmineError([message, ...problems.slice(0, 3)].join(' '));
  };

  // Where one agent runs inside another, both variables are set, and the inner session is the newer.
  const ids =
    session === undefined ? SESSION_VARIABLES.flatMap((name) => workspace.host.env[name]?.trim() || []) : [session];
  if (ids.length === 0) {
    if (context.folder(cwd, '', '').excluded) throw excludedError('This folder');
    const [newest] = search(files, inFolder(cwd, context), true);
    return newest ?? fail(`No session was found that ran in ${cwd}. Name one by its id or its transcript's path.`);
  }
  const path = session && /[/\\]|\.jsonl?$/.test(session) ? realPath(resolve(cwd, session)) : null;
  const fits = (id: string): boolean =>
    ids.some((wanted) => id === wanted || (wanted.length >= MIN_PREFIX_CHARS && id.startsWith(wanted)));
  const hasId: Test = (each) => {
    const [first] = readEntries(each, context);
    return first && (path !== null || fits(first.place.session)) ? first.place.session : null;
  };
  // Match file names first, since a subagent's records may carry its parent's id.
  const named = files.filter((file) =>
    path ? realPath(file.path) === path : ids.some((id) => basename(file.path).includes(id)),
  );
  let found = search(named, hasId, false);
  if (found.length === 0 && !path) found = search(files, hasId, false);

  const exact = found.find(({ id }) => ids.includes(id));
  const distinct = [...new Set(found.map(({ id }) => id))];
  if (!exact && !path && distinct.length > 1)
    fail(`"${ids[0]}" could be any of ${distinct.slice(0, 10).join(', ')}. Give the whole id.`);
  return (
    exact ?? found[0] ?? fail(`Session "${ids[0]}" was not found among the transcripts of the configured "sources".`)
  );
}

function inFolder(cwd: string, context: ReadContext): Test {
  const topOf = (folder: string): string => realPath(findRepository(folder)?.root ?? folder);
  const here = topOf(cwd);
  return (session) => {
    for (const { number, role, place } of readEntries(session, context)) {
      const { path } = place.project;
      if (number > ENTRIES_TO_PEEK || (number === 1 && (!isAbsolute(path) || topOf(path) !== here))) break;
      if (role === 'user' || role === 'script') return place.session;
    }
    return null;
  };
}

function realPath(path: string): string {
  return resolveLinks(path).normalize('NFC');
}
