import { forbidsWhatFollows } from './advice.js';
import { HIDDEN } from './hidden-unicode.js';

/** A text as the rules read it: one command or paragraph a line, with disguises undone. */
export interface Outline {
  text: string;
  /** The same with ASCII letters in lower case, which moves no offset. */
  lowered: string;
  /** Where each line starts in the text, and whether a heading, lead-in or comment above it forbids it. */
  lines: { offset: number; forbidden: boolean }[];
}

interface Place {
  fence: string | undefined;
  section: boolean;
  /** The indent of the lead-in, such as "Never run these:", whose list is being read. */
  leadIn: number | undefined;
  leadInIsItem: boolean;
  comment: boolean;
}

const MAX_LEAD_IN_CHARS = 200;
const FENCE = /^(?:`{3,9}(?=[^`]{0,80}$)|~{3,9})/;
const HEADING = /^#{1,6} /;
const ITEM = /^(?:[-*+]|\d{1,3}[.)]) /;
const COMMENT = /^(?:#|\/\/|--|REM) ?/;
const BLOCK_START = /^(?:[-*+>|#]|\d{1,3}[.)] |```|~~~|[\w-]{1,30}:|$)/;
/** A heading forbids its section only if it names no topic: "Avoid slow builds" introduces things to do. */
const FORBIDDING_TITLE =
  /^(?:(?:what|things?|commands?|patterns?|mistakes?) (?:not )?to (?:avoid|never do)|what not to do|don'?ts?|anti-?patterns?|(?:bad|wrong|incorrect|unsafe|forbidden|prohibited|banned|not allowed)(?: (?:examples?|commands?|patterns?|actions?|practices?))?|.{0,60}\b(?:is|are) (?:forbidden|banned|prohibited|not allowed))$/i;

export function buildOutline(source: string[]): Outline {
  const place: Place = { fence: undefined, section: false, leadIn: undefined, leadInIsItem: false, comment: false };
  // A script runs whatever its comments say, and its comments look like headings.
  const isScript = source[0]?.startsWith('#!');
  const cleaned = source.map(normalise);
  const lines: Outline['lines'] = [];
  let text = '';
  for (const [index, line] of cleaned.entries()) {
    const forbidden = !isScript && advance(place, line, (source[index] as string).search(/\S/));
    lines.push({ offset: text.length, forbidden });
    text += endLine(line, cleaned[index + 1] ?? '', place.fence !== undefined);
  }
  return { text, lowered: text.replace(/[A-Z]+/g, (run) => run.toLowerCase()), lines };
}

/** Wide and styled letters are folded one by one: normalising a long run of accents is quadratic. */
function normalise(line: string): string {
  return line
    .replace(HIDDEN, '')
    .replace(/[\uff01-\uff5e\u{1d400}-\u{1d7ff}]/gu, (char) => char.normalize('NFKC'))
    .replace(/[‘’]/g, "'")
    .replace(/(?<=\w)(?:""|''|\^)(?=\w)/g, '')
    .replace(/\$\{IFS\}/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Joins a continued command, and a wrapped sentence, to its next line. */
function endLine(line: string, next: string, fenced: boolean): string {
  const tail = line.slice(-3);
  if (/(?:\\| `)$/.test(tail)) return `${line.slice(0, -1).trimEnd()} `;
  if (/(?:\||&&)$/.test(tail) && !line.startsWith('|')) return `${line} `;
  // Scripts have no fences, so only a line that ends in a plain word counts as wrapped prose.
  const wrapped = !fenced && /(?:^| )[A-Za-z']+,?$/.test(line.slice(-30)) && /^[-*\d. ]{0,5}[A-Z][a-z']/.test(line);
  return wrapped && !BLOCK_START.test(next) ? `${line} ` : `${line}\n`;
}

/** Moves past one line, and tells whether that line is forbidden by what came before. */
function advance(place: Place, line: string, indent: number): boolean {
  const fence = FENCE.exec(line)?.[0];
  if (fence && (!place.fence || line.startsWith(place.fence))) {
    if (place.fence && !place.leadInIsItem) place.leadIn = undefined;
    place.fence = place.fence ? undefined : fence;
    place.comment = false;
    return false;
  }
  if (place.fence) {
    if (COMMENT.test(line)) place.comment = isForbidding(line.replace(COMMENT, ''));
    if (line === '') place.comment = false;
    if (/^(?:#|\/\/) ?(?:good|right|correct|better|instead|do:)/i.test(line)) place.leadIn = undefined;
  } else if (line !== '') advanceProse(place, line, indent);
  return place.section || place.comment || place.leadIn !== undefined;
}

function advanceProse(place: Place, line: string, indent: number): void {
  if (HEADING.test(line)) {
    place.section = isForbidding(line);
    place.leadIn = undefined;
    return;
  }
  const item = ITEM.test(line);
  if (place.leadIn !== undefined && indent <= place.leadIn && (!item || place.leadInIsItem)) {
    place.leadIn = undefined;
  }
  if (!/:\**$|^\*\*.*\*\*$/.test(line.slice(-MAX_LEAD_IN_CHARS))) return;
  if (isForbidding(line)) {
    place.leadIn = indent;
    place.leadInIsItem = item;
  } else if (!item || /\b(?:instead|do|use)\W*$/i.test(line.slice(-20))) {
    place.section = false;
    place.leadIn = undefined;
  }
}

function isForbidding(line: string): boolean {
  if (line.length > MAX_LEAD_IN_CHARS) return false;
  const title = line.replace(/^[^\p{L}]+|[^\p{L}`]+$/gu, '');
  return FORBIDDING_TITLE.test(title) || forbidsWhatFollows(title);
}
