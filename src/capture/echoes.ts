// A draft, and whatever skillmine prints, come back in the transcript. Neither may vouch for a draft.
import { squeeze } from '../text/cut.js';

/** Also as `npx skillmine@1`, `skillmine.cmd`, a quoted path, or the built script run by node. */
const OWN_COMMAND =
  /(?:\bskillmine(?:[.@][\w.]{1,20})?|\bdist[/\\]cli\.js)["']?\s+(?:capture|transcript|review|memory|lessons|recall|report|discover)\b/;
/** Anywhere in a line, since the output may have been saved and then read by a tool that numbers lines. */
const SHOWN_ENTRY = /\[#\d{1,9} [A-Z]{3,6}\] .*/g;
/** A draft's quotes, or those in the answer to one: as JSON, as JSON within a string, or as a script's literal. */
const EVIDENCE_FIELD = /\b(?:evidence|quotes_missing)\\{0,3}["']?\s{0,8}[:=]\s{0,8}\[/;
const ONLY_PRINTS = /^\s*(?:echo|printf)\s[^>|;&\n]*$/;
/** A shorter description may be in the session by chance. */
const MIN_DESCRIPTION_LETTERS = 24;

export function isOwnCommand(command: string): boolean {
  return OWN_COMMAND.test(command);
}

/** How an entry opens in the output of `skillmine transcript`. */
export function entryMark(number: number, label: string): string {
  return `[#${number} ${label}] `;
}

export function withoutShownEntries(text: string): string {
  return text.replace(SHOWN_ENTRY, '');
}

/** Whether the agent's text, or a tool's, is this draft or another, on its way to a file or back from one. */
export function holdsDraft(text: string, letters: string, description: string): boolean {
  const described = squeeze(description);
  return EVIDENCE_FIELD.test(text) || (described.length >= MIN_DESCRIPTION_LETTERS && letters.includes(described));
}

/** What such a command prints is only the agent's word. */
export function onlyPrints(command: string): boolean {
  return ONLY_PRINTS.test(command);
}
