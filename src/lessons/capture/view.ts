// The bounded, redacted view of a session that an agent reads before it writes a draft.

import { SkillmineError } from '../../core/errors.js';
import type { Place, Role } from '../../core/moment.js';
import type { Workspace } from '../../core/workspace.js';
import { ends, excerpt } from '../../text/cut.js';
import type { Redact } from '../../text/redact/redact.js';
import { entryMark } from './echoes.js';
import type { SessionEntry } from './entries.js';
import { excludedError, readChosenSession, type SessionChoice } from './locate.js';

/** Agents cut a command's output at about 10,000 characters or more. */
export const VIEW_CHARS = { usual: 9000, least: 1000, most: 100_000 };
const FRAME_CHARS = 500;
const PLACE_CHARS = 100;
const MIN_LINE_CHARS = 12;
/** Redaction is the main cost, so up to this much text is held raw, and redacted only if it ends up on the page. */
const MAX_RAW_CHARS = 8_000_000;
const BEFORE_MATCH_CHARS = 100;
const SHOWN: Record<Exclude<Role, 'then'>, { label: string; chars: number }> = {
  user: { label: 'USER', chars: 1200 },
  asked: { label: 'USER', chars: 1200 },
  script: { label: 'SCRIPT', chars: 600 },
  task: { label: 'TASK', chars: 600 },
  agent: { label: 'AGENT', chars: 400 },
  ran: { label: 'RAN', chars: 800 },
  edited: { label: 'EDITED', chars: 200 },
  denied: { label: 'DENIED', chars: 100 },
  failed: { label: 'FAILED', chars: 500 },
  passed: { label: 'OUTPUT', chars: 200 },
};

export interface ViewOptions extends SessionChoice {
  before?: number | undefined;
  entry?: number | undefined;
  search?: string | undefined;
  maxChars?: number | undefined;
}

/** The latest entries that fit, one a line. It changes nothing, and does not open the store. */
export function viewSession(workspace: Workspace, options: ViewOptions): Promise<string> {
  const room = (options.maxChars ?? VIEW_CHARS.usual) - FRAME_CHARS;
  return readChosenSession(workspace, options, (entries, { redact }) => {
    const kept: { number: number; raw: number; line(): string }[] = [];
    let place: Place | undefined;
    let [total, matching, held] = [0, 0, 0];
    for (const entry of entries) {
      total = entry.number;
      if (entry.excluded) continue;
      place = entry.place;
      if (!isWanted(entry, options, redact)) continue;
      matching += 1;
      const render = (): string => renderEntry(entry, options, room, redact);
      const waits = held + entry.text.length <= MAX_RAW_CHARS;
      const raw = waits ? entry.text.length : 0;
      kept.push({ number: entry.number, raw, line: waits ? render : fixed(render()) });
      held += raw - (kept.length > room / MIN_LINE_CHARS ? (kept.shift()?.raw ?? 0) : 0);
    }
    if (!place) throw total > 0 ? excludedError('That session') : new SkillmineError('That session is empty so far.');

    const lines: string[] = [];
    let [size, first] = [0, 0];
    for (const { number, line } of kept.reverse()) {
      const text = line();
      size += text.length + 1;
      if (size > room && lines.length > 0) break;
      lines.unshift(text);
      first = number;
    }
    const [session, folder] = [place.session, place.project.path].map((text) => excerpt(redact(text), PLACE_CHARS));
    return frame([
      `${place.agent} session ${session}, in ${folder || 'no folder'}: ${lines.length} of ${total} entries.`,
      ...lines,
      ...(matching > lines.length ? [`There are earlier ones: add --before ${first}.`] : []),
    ]);
  });
}

function isWanted({ number, text }: SessionEntry, { before, entry, search }: ViewOptions, redact: Redact): boolean {
  if ((entry !== undefined && number !== entry) || (before !== undefined && number >= before)) return false;
  // Search the redacted text too. Otherwise repeated searches could guess a secret letter by letter.
  return !search || (indexOf(text, search) >= 0 && indexOf(redact(text), search) >= 0);
}

function renderEntry({ number, role, text }: SessionEntry, options: ViewOptions, room: number, redact: Redact): string {
  const { label, chars } = SHOWN[role === 'then' ? 'passed' : role];
  const limit = Math.min(room, options.entry === undefined ? chars : room);
  const clean = redact(text);
  const start = options.search && clean.length > limit ? indexOf(clean, options.search) - BEFORE_MATCH_CHARS : 0;
  const shown = start > 0 ? excerpt(`…${clean.slice(start).toWellFormed()}`, limit) : excerpt(clean, limit, ends);
  // Copy the string: a V8 slice would keep the whole tool output in memory.
  return Buffer.from(entryMark(number, label) + shown).toString();
}

/** A function of its own, so that the closure keeps only the line in memory, and not the raw entry. */
function fixed(line: string): () => string {
  return () => line;
}

function indexOf(text: string, search: string): number {
  return text.toLowerCase().indexOf(search.toLowerCase());
}

/** The reader leaves out what stands in this tag, so the view is never mined. */
function frame(lines: string[]): string {
  const body = lines.join('\n').replace(/<(?=\/?skillmine-context>)/g, '‹');
  return `<skillmine-context>\n${body}\n</skillmine-context>`;
}
