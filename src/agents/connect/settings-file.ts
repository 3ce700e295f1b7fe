// Plans the change to an agent's settings file. Nothing is written here.

import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { type ParseError, type ParseOptions, parse, parseTree } from 'jsonc-parser';
import { isSeq, parseDocument } from 'yaml';
import type { Connection, SettingsNote } from '../../../state/generated/connection.js';
import { decodeText, parseSettings } from '../../config/jsonc.js';
import type { HookSettings } from '../../core/connector.js';
import { messageOf, SkillmineError } from '../../core/errors.js';
import { HOME_FLAG } from '../../core/hook.js';
import type { Host } from '../../core/host.js';
import { asObject, type Json } from '../../core/json.js';
import { type Change, hashOf, readInside } from '../../store/changes.js';
import { addHooks, type HookWiring, removeHooks } from './hook-entries.js';

const BOM = '\ufeff';
const NO_SETTINGS = '{}\n';
/** In a note, stands for a file that held nothing but white space. */
const WHOLE_FILE = '*';

const MARK = '# added by skillmine connect';
const OWN_LINE = new RegExp(`^- .* ${MARK}(?:\\r?\\n|$)`, 'gm');

export function planAddingHooks(host: Host, note: SettingsNote, settings: HookSettings, wiring: HookWiring): Change[] {
  return planEdit(note.path, (text) => {
    const fault = whyIgnored(host, note.path, settings);
    if (fault) throw new Error(fault);
    note.created ||= text === null;
    if (text?.trim() === '') note.blank[WHOLE_FILE] = text;
    return checked(addHooks(checked(text?.trim() ? text : NO_SETTINGS), settings, wiring, note));
  });
}

/** Why the agent would run no hook from this file, and what to do about it. Null if it would. */
export function whyIgnored(host: Host, path: string, { refuses = [], offSwitch }: HookSettings): string | null {
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const text = decodeText(bytes).trim() ? decodeText(bytes) : NO_SETTINGS;
  const settings = asObject(parseSettings(Buffer.from(text)));
  const isInvalidWith = (options: ParseOptions): boolean => {
    const errors: ParseError[] = [];
    parse(text, errors, options);
    return errors.length > 0;
  };
  const has = {
    comment: isInvalidWith({ disallowComments: true, allowTrailingComma: true }),
    'trailing comma': isInvalidWith({}),
    'byte order mark': bytes.toString().startsWith(BOM),
  };
  const refused = refuses.find((each) => has[each]);
  if (refused) return `it holds a ${refused}, so the agent ignores the whole file. Take that out.`;
  const setting = offSwitch?.(settings, host);
  return setting ? `the agent runs no hooks while it has ${setting}. Take that out.` : null;
}

export function planRemovingHooks(note: SettingsNote): Change[] {
  // Leave a file that has none of skillmine's hooks unparsed, so that a fault in it does not stop `disconnect`.
  if (!existsSync(note.path)) return [];
  const real = realpathSync(note.path);
  if (!readInside(dirname(real), real)?.includes(HOME_FLAG)) return [];
  return planEdit(note.path, (text) => {
    const rest = checked(removeHooks(checked(text ?? NO_SETTINGS), note));
    if (rest !== NO_SETTINGS) return rest;
    return note.created && !lstatSync(note.path).isSymbolicLink() ? null : (note.blank[WHOLE_FILE] ?? rest);
  });
}

/** `edit` gets and gives null for no file. */
function planEdit(file: string, edit: (text: string | null) => string | null): Change[] {
  try {
    // The target is written, so that a link into someone's dotfiles stays a link.
    const path = existsSync(file) ? realpathSync(file) : file;
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
      throw new Error('it is a link that leads nowhere.');
    const bytes = readInside(dirname(path), path);
    const text = bytes && decodeText(bytes);
    const edited = edit(text);
    if (edited === text) return [];
    const content = edited !== null && bytes?.toString().startsWith(BOM) ? BOM + edited : edited;
    return [{ root: dirname(path), path, expected: hashOf(bytes), content }];
  } catch (error) {
    throw new SkillmineError(`${file} was left as it is: ${messageOf(error)}`, { cause: error });
  }
}

function checked(text: string): string {
  // A file of comments alone parses, but has no object to add to.
  parseSettings(Buffer.from(text));
  if (!parseTree(text)) throw new Error('it holds no JSON object. For no settings, write {} in it.');
  return text;
}

/** The record of this settings file, which is added if there is none. */
export function noteOn(connection: Connection, path: string): SettingsNote {
  const note = connection.settings.find((each) => each.path === path) ?? { path, created: false, added: [], blank: {} };
  if (!connection.settings.includes(note)) connection.settings.push(note);
  return note;
}

/** Adds the one line that names skillmine's extension to an agent's YAML list of plugins. */
export function planListing(note: SettingsNote, item: Json): Change[] {
  return planEdit(note.path, (text) => {
    note.created ||= text === null;
    const present = text ?? '';
    const lineBreak = present.includes('\r\n') ? '\r\n' : '\n';
    const line = `- ${JSON.stringify(item)} ${MARK}${lineBreak}`;
    const gap = present === '' || present.endsWith('\n') ? '' : lineBreak;
    const edited = present.includes(MARK) ? present.replace(OWN_LINE, () => line) : present + gap + line;
    const { errors, contents } = parseDocument(edited);
    if (errors.length > 0 || !isSeq(contents))
      throw new Error('expected a YAML list with "- " before each item. If it holds only [], take that out.');
    return edited;
  });
}

export function planUnlisting(note: SettingsNote): Change[] {
  if (!existsSync(note.path)) return [];
  return planEdit(note.path, (text) => {
    const rest = text?.replace(OWN_LINE, '') ?? null;
    return rest === '' && note.created && !lstatSync(note.path).isSymbolicLink() ? null : rest;
  });
}
