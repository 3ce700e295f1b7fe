// Task digests are most of a history's characters, and few of its lessons. These keep them short, and few.

import type { MomentLine } from '../core/moment.js';
import type { BacklogMoment } from '../store/backlog.js';
import { readCommands } from '../text/shell/command.js';

/** Drops polling and other looks, a command that passed before, and all runs of edits but the first. */
export function condense(digest: BacklogMoment): BacklogMoment {
  const seen = new Set<string>();
  const isNews = ([role, text]: MomentLine): boolean => {
    if (role === 'failed') seen.clear();
    if (role !== 'ran' && role !== 'edited') return true;
    const acting = role === 'ran' ? readCommands(text).filter(({ kind }) => kind !== 'look') : [];
    const key = role === 'edited' ? role : acting.map(({ words }) => words.join(' ')).join();
    return key !== '' && seen.size < seen.add(key).size;
  };
  return { ...digest, lines: digest.lines.filter(isNews) };
}

/**
 * The same for two digests of a project that ran the same uncommon commands. Editing, checking and committing are
 * done in most tasks, and a failure that was mended is a moment of its own.
 */
export function routineOf({ project, lines }: BacklogMoment): string {
  const commands = lines.flatMap(([role, text]) => (role === 'ran' ? readCommands(text) : []));
  const names = commands.flatMap(({ kind, name }) => (kind === 'notable' ? name.join(' ') : []));
  return [project.id, ...[...new Set(names)].sort()].join('\n');
}
