// Results go to stdout, all else to stderr. Control characters are escaped, so mined text cannot drive the terminal.
import { styleText } from 'node:util';
import { codeOf, SkillmineError, UsageError } from '../core/errors.js';

// Control characters other than tab and line feed, and the marks that reorder text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const UNSAFE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

let showsProgress = false;

export type Style = Parameters<typeof styleText>[0];
type Lines = string | false | null | undefined | Lines[];

export function print(...lines: Lines[]): void {
  writeOut(`${inert(joinLines(lines))}\n`);
}

/** Prints in colour. The only escape sequences that reach the terminal are those of `style`. */
export function say(text: string, style?: Style): void {
  const safe = inert(text);
  writeOut(`${style && process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, safe) : safe}\n`);
}

export function printJson(value: unknown): void {
  writeOut(`${inert(JSON.stringify(value, null, 2))}\n`);
}

export function warn(text: string): void {
  showProgress('');
  process.stderr.write(`${inert(text)}\n`);
}

/** One line that rewrites itself, on a terminal only. */
export function showProgress(text: string): void {
  if (!text && !showsProgress) return;
  showsProgress = text !== '';
  if (process.stderr.isTTY)
    process.stderr.write(`\r\u001b[K${inert(text).slice(0, (process.stderr.columns || 80) - 1)}`);
}

export function wantsJson(options: { json?: boolean | undefined }): boolean {
  return options.json === true || !process.stdout.isTTY;
}

/** One a line, without those that are false or missing. An empty string is a blank line. */
export function joinLines(...lines: Lines[]): string {
  const flatten = (each: Lines): string[] => (typeof each === 'string' ? [each] : (each || []).flatMap(flatten));
  return flatten(lines).join('\n');
}

/** Spells out what a terminal would act on. The escapes are JSON's, so JSON keeps its meaning. */
export function inert(text: string): string {
  return text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function reportError(error: unknown): void {
  const expected = error instanceof SkillmineError || codeOf(error) !== '';
  warn(`skillmine: ${error instanceof Error ? (expected ? error.message : error.stack) : String(error)}`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}

function writeOut(text: string): void {
  // A reader such as `head` may close the pipe early.
  if (process.stdout.listenerCount('error') === 0) {
    process.stdout.on('error', (error) => (codeOf(error) === 'EPIPE' ? process.exit() : reportError(error)));
  }
  process.stdout.write(text);
}

export function isInteractive(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}
