import { parseDocument } from 'yaml';
import { messageOf } from '../core/errors.js';
import { asObject, type Json } from '../core/json.js';

export interface FrontMatter {
  /** As much as could be read. */
  fields: Json;
  body: string;
  fault: string | null;
}

export function splitFrontMatter(text: string): FrontMatter {
  const clean = text.replace(/^\ufeff/, '').replace(/\r\n/g, '\n');
  const [whole, front = ''] = /^---[ \t]*\n([\s\S]*?\n)?---[ \t]*(?:\n|$)/.exec(clean) ?? [];
  if (!whole) return { fields: {}, body: clean.trim(), fault: 'it must start with fields between two lines of ---' };
  const body = clean.slice(whole.length).replace(/^\n+/, '').trimEnd();
  const document = parseDocument(front, { logLevel: 'silent' });
  try {
    if (document.errors[0]) throw document.errors[0];
    return { fields: asObject(document.toJS()), body, fault: null };
  } catch (error) {
    // Most agents load a description with an unquoted colon in it, so people write them.
    const lines = [...front.matchAll(/^(\w+): +(.+)$/gm)].map(([, key, value]) => [key, value]);
    return { fields: Object.fromEntries(lines), body, fault: messageOf(error) };
  }
}
