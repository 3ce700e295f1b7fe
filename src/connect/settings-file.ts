// Plans the change to an agent's settings file. Nothing is written here.
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseTree } from 'jsonc-parser';
import type { SettingsNote } from '../../state/generated/connection.js';
import { decodeText, parseSettings } from '../config/jsonc.js';
import type { HookSettings } from '../model/connector.js';
import { messageOf, SkillmineError } from '../model/errors.js';
import { HOME_FLAG } from '../model/hook.js';
import { type Change, hashOf, readInside } from '../store/changes.js';
import { addHooks, removeHooks } from './hook-entries.js';

const BOM = '\ufeff';
const NO_SETTINGS = '{}\n';
/** In a note, stands for a file that held nothing but white space. */
const WHOLE_FILE = '*';

export function planAddingHooks(note: SettingsNote, settings: HookSettings, command: string): Change[] {
  return planEdit(note.path, (text) => {
    note.created ||= text === null;
    if (text?.trim() === '') note.blank[WHOLE_FILE] = text;
    return checked(addHooks(checked(text?.trim() ? text : NO_SETTINGS), settings, command, note));
  });
}

export function planRemovingHooks(note: SettingsNote): Change[] {
  // A file that holds none of them is no concern of skillmine's, even if it is faulty.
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
export function planEdit(file: string, edit: (text: string | null) => string | null): Change[] {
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
