// The flags that several commands share, and the parsers of their values.

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { Form, Scope } from '../../state/generated/lesson.js';
import { FORM_NAMES, SCOPES } from '../agents/forms/table.js';
import { decodeText } from '../config/jsonc.js';
import { messageOf, UsageError } from '../core/errors.js';
import type { InstallOptions } from '../lessons/review/install.js';

export interface Flags {
  json?: boolean;
  /** What the file holds. */
  edits?: unknown;
  comment?: string;
  acknowledgeRisk?: boolean;
}

export interface InstallFlags extends Flags {
  as?: Form;
  scope?: Scope;
  agent?: string[];
  project?: string;
  previewed?: string;
}

export const JSON_FLAG = new Option('--json', 'print JSON, as is done anyway when stdout is not a terminal');
export const COMMENT_FLAG = new Option('--comment <text>', 'why; later mining learns from it');
export const RISK_FLAG = new Option('--acknowledge-risk', 'go ahead although the risk lint has findings');
export const SINCE_FLAG = new Option('--since <date>', 'count from this day, such as 2026-03-01').argParser(parseDate);
export const EDITABLE = 'any of name, title, description, trigger, body, tags, said, check, response_guard';
export const CHOICE_FLAGS = [
  editsFlag(EDITABLE),
  new Option('--as <form>', 'by default the one that its draft names, else skill').choices(FORM_NAMES),
  new Option('--scope <scope>', "by default private for a project's lesson, else global").choices(SCOPES),
  new Option('--agent <name>', 'an agent or a folder, in place of install_targets; may be repeated').argParser(
    addTarget,
  ),
  new Option('--project <folder>', 'a project other than the one that the lesson came from'),
];

export const parseCount = wholeNumber(1, 99_999_999);

export function installOptions(flags: InstallFlags): InstallOptions {
  return { ...flags, form: flags.as, agents: flags.agent };
}

export function editsFlag(fields: string): Option {
  return new Option('--edits <file>', `JSON with ${fields}; - for stdin`).argParser((file) => {
    try {
      return JSON.parse(decodeText(readFileSync(file === '-' ? 0 : file)));
    } catch (error) {
      throw new UsageError(`--edits: cannot read ${file} as JSON: ${messageOf(error)}`, { cause: error });
    }
  });
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

/** A day begins by the user's own clock. */
function parseDate(text: string): number {
  const time = Date.parse(text.includes('T') ? text : `${text}T00:00`);
  // JavaScript reads 31 February as a day in March.
  const day = text.slice(0, 10);
  if (/^.{10}(?:$|T)/.test(text) && new Date(day).toJSON()?.startsWith(day) && !Number.isNaN(time)) return time;
  throw new InvalidArgumentError('A date is written like 2026-03-01.');
}

function addTarget(target: string, earlier: string[] = []): string[] {
  return [...earlier, ...(/^[^~].*[/\\]/.test(target) ? [resolve(target)] : target.split(','))];
}
