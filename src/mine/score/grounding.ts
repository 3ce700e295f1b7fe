// Finds commands that a lesson tells the agent to run and that nobody was seen to run or mention.

import type { Evidence } from '../../../state/generated/candidate.js';
import type { Candidate } from '../../core/candidate.js';
import { uniqueBy } from '../../core/group.js';
import { actionsOfSession } from '../../store/actions.js';
import type { Store } from '../../store/store.js';
import { head } from '../../text/cut.js';

const MAX_LISTED = 10;
const COMMAND_CHARS = 200;
const SHELL_FENCE = /^(?:|sh|bash|zsh|fish|shell|console|powershell|pwsh|ps1|cmd|bat)$/i;
const LOOKS_LIKE_COMMAND = /^(?:[A-Z_][A-Z0-9_]*=\S*\s+)*(?:\.{0,2}\/|~\/)?[a-z][\w./+-]*\s+[^\s=:({]/;
const PLACEHOLDER = /<[^<>]*>|\{[^{}]*\}|\$\w+|\.{3}|…/g;

export function ungroundedCommands(body: string, seen: string): string[] {
  const known = new Set(piecesOf(seen));
  const unseen = commandsIn(body).filter((command) => !isMadeOf(command, known));
  return [...new Set(unseen)].slice(0, MAX_LISTED).map((command) => head(command, COMMAND_CHARS));
}

/** All that the author of a draft saw around its quotes. */
export function seenText(evidence: Evidence[]): string {
  return evidence.map((entry) => entry.context ?? entry.quote).join('\n');
}

/** As `ungroundedCommands`, less those that an agent ran in a session of its evidence, although no quote shows them. */
export function unseenCommands(store: Store, { body, evidence }: Candidate): string[] {
  const unquoted = ungroundedCommands(body, seenText(evidence));
  if (unquoted.length === 0) return [];
  const run = uniqueBy(evidence, ({ session_id }) => session_id)
    .flatMap(({ agent, session_id }) => actionsOfSession(store, agent, session_id))
    .flatMap(({ command, failed }) => (command && !failed ? new Set(piecesOf(command)) : []));
  const ran = unquoted.filter((command) => run.some((words) => isMadeOf(command, words)));
  return ungroundedCommands(body, [seenText(evidence), ...ran].join('\n'));
}

function isMadeOf(command: string, words: Set<string>): boolean {
  return piecesOf(command.replace(PLACEHOLDER, ' ')).every((word) => words.has(word));
}

function commandsIn(body: string): string[] {
  const commands: string[] = [];
  let fence: string | null = null;
  for (const line of body.split('\n').map((each) => each.trim())) {
    if (/^(?:```|~~~)/.test(line)) fence = fence === null ? line.slice(3).trim() : null;
    else if (fence === null) {
      const spans = line.split('`').filter((_, index) => index % 2 === 1);
      commands.push(...spans.filter((span) => LOOKS_LIKE_COMMAND.test(span)));
    } else if (SHELL_FENCE.test(fence) && line && !line.startsWith('#')) {
      commands.push(line.replace(/^[$>] /, '').replace(/\s+#.*/, ''));
    }
  }
  return commands;
}

function piecesOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
}
