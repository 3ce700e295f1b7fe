// The one line that names skillmine's extension in an agent's YAML list of plugins.
import { existsSync, lstatSync } from 'node:fs';
import { isSeq, parseDocument } from 'yaml';
import type { SettingsNote } from '../../../state/generated/connection.js';
import type { Json } from '../../core/json.js';
import type { Change } from '../../store/changes.js';
import { planEdit } from './settings-file.js';

const MARK = '# added by skillmine connect';
const OWN_LINE = new RegExp(`^- .* ${MARK}(?:\\r?\\n|$)`, 'gm');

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
