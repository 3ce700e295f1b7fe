// Recognises the draft itself and skillmine's own output in a transcript, so that neither counts as evidence.
import { squeeze } from '../../text/cut.js';

/** A call of skillmine, also as `npx skillmine@1`, `skillmine.cmd`, a quoted path, or `node` on the built script. */
const OWN_COMMAND =
  /(?:\bskillmine(?:[.@][\w.]{1,20})?|\bdist[/\\]cli\.js)["']?\s+(?:capture|transcript|review|lessons|recall|report|discover)\b/;
/** An entry of `skillmine transcript`. Not anchored, since a tool that reads a saved copy may number its lines. */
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

/** Whether the text holds a draft, as when the agent writes one to a file or reads it back. */
export function holdsDraft(text: string, letters: string, description: string): boolean {
  const described = squeeze(description);
  return EVIDENCE_FIELD.test(text) || (described.length >= MIN_DESCRIPTION_LETTERS && letters.includes(described));
}

/** Whether it is a bare `echo` or `printf`. The agent chose that output, so it is not evidence. */
export function onlyPrints(command: string): boolean {
  return ONLY_PRINTS.test(command);
}
