// Reads a model's reply, which may stand in a code fence or in prose, be sloppy or cut short, or be an error notice.

import { JSONRepairError, jsonrepair } from 'jsonrepair';
import { type Draft, draftSchema, validateDraft } from '../../state/generated/draft.js';
import { faultOfChecks } from '../agents/checks/valid.js';
import { FORM_NAMES } from '../agents/forms/table.js';
import { asList, asString, isObject, type Json, parseJson, valueEnd } from '../core/json.js';
import type { Redact } from '../text/redact/redact.js';
import { listOf } from './prompt.js';

const MAX_DRAFTS = 50;
const MAX_CHECKS = 4;
/** Each failed try scans to the end of the reply, so their number is bounded. */
const MAX_FAILED_TRIES = 20;
const ERROR_NOTICE =
  /\b(?:error|exception|traceback|rate.?limit|usage limit|quota|overloaded|unauthori[sz]ed|not logged in|timed out|unavailable)\b/i;

/** A model leaves the fields that do not apply empty. */
const CHECK_FIELDS = ['forbid', 'forbid_edit', 'forbid_text', 'in', 'require', 'before'];

export const DRAFT_FIELDS: Json = Object.fromEntries(
  Object.entries<Json>(draftSchema.properties).map(([name, { type = 'string', enum: values, items }]) => [
    name,
    name === 'check'
      ? listOf(Object.fromEntries(CHECK_FIELDS.map((field) => [field, { type: 'string' }])))
      : { type, enum: name === 'form' ? FORM_NAMES : values, items },
  ]),
);

export const EDIT_FIELDS: Json = {
  ...Object.fromEntries(['old', 'new', 'why'].map((field) => [field, { type: 'string' }])),
  evidence: { type: 'array', items: { type: 'string' } },
};

/** A change to a text that the prompt showed. */
export type DraftEdit = Record<'file' | 'old' | 'new' | 'why', string> & { evidence: string[] };

export interface Reply {
  /** Each list that it has, by its key. */
  lists: Partial<Record<string, unknown[]>>;
  /** The key of the list in which it breaks off, if it does. The entry that was under way is in `unfinished`. */
  cutIn?: string;
  unfinished?: unknown;
}

/** A bare list, or a bare entry, is taken for the list under `bareKey`, or for themes if it numbers turns. */
export function readReply(reply: string, bareKey: string): Reply {
  // Local reasoning models write their thinking first, with trial answers in it.
  const text = /^\s*<think>/.test(reply) ? reply.slice(reply.indexOf('</think>')) : reply;
  const read: Reply = { lists: {} };
  const opening = /\{\s*["']|\[\s*[{\]]/g;
  let failures = 0;
  for (let match = opening.exec(text); match && failures < MAX_FAILED_TRIES; match = opening.exec(text)) {
    const end = valueEnd(text, match.index);
    const json = text.slice(match.index, end > 0 ? end : undefined);
    const value = parseJson(json) ?? repair(json);
    failures += Number(value === undefined);
    opening.lastIndex = match.index + (value === undefined ? 1 : json.length);
    // An empty list also turns up inside error notices.
    const isNotice = isObject(value) ? value.error : asList(value).length === 0 && ERROR_NOTICE.test(text);
    if (value === undefined || isNotice) continue;
    const isBare = !isObject(value) || 'id' in value || 'name' in value;
    const isThemes = [value].flat().some((entry) => isObject(entry) && 'turns' in entry);
    const lists = Object.entries(isBare ? { [isThemes ? 'themes' : bareKey]: [value].flat() } : value);
    for (const [key, list] of lists) if (Array.isArray(list)) read.lists[key] = (read.lists[key] ?? []).concat(list);
    const [last] = lists.at(-1) ?? [];
    if (end > 0 || last === undefined) continue;
    read.cutIn = last;
    if (!/\}[\s,\]`]*$/.test(json)) read.unfinished = read.lists[last]?.pop();
  }
  return read;
}

export function entriesIn({ lists }: Reply, key: string): Json[] {
  return (lists[key] ?? []).filter(isObject);
}

/** The valid ones, redacted. */
export function draftsAmong(entries: Json[], redact: Redact): Draft[] {
  const drafts = entries.map((entry) => tidy(entry, redact)).flatMap((entry) => (validateDraft(entry) ? [entry] : []));
  return drafts.slice(0, MAX_DRAFTS);
}

/** The valid ones, redacted. */
export function editsIn(reply: Reply, redact: Redact): DraftEdit[] {
  const clean = (value: unknown): string => redact(asString(value)).replaceAll('\r\n', '\n').trim();
  return entriesIn(reply, 'edits')
    .filter((entry) => clean(entry.old) && typeof entry.new === 'string')
    .slice(0, MAX_DRAFTS)
    .map(({ file, old, new: added, why, evidence }) => ({
      file: clean(file),
      old: clean(old),
      new: clean(added),
      why: clean(why),
      evidence: [evidence].flat().map(clean),
    }));
}

/** What is wrong with the first draft of a reply that holds drafts and no valid one. */
export function faultInDrafts(reply: string): string | null {
  const entry = entriesIn(readReply(reply, 'candidates'), 'candidates').find((each) => 'name' in each);
  if (!entry || validateDraft(tidy(entry, String))) return null;
  const [error] = validateDraft.errors ?? [];
  return error ? `in its first draft, ${error.instancePath.slice(1) || 'it'} ${error.message}` : null;
}

function repair(json: string): unknown {
  try {
    return parseJson(jsonrepair(json));
  } catch (error) {
    // A RangeError is its stack, on brackets that are nested without end.
    if (error instanceof JSONRepairError || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Models write null for a field that they mean to leave out. A wrong form or check does not cost the draft. */
function tidy({ form, check, ...rest }: Json, redact: Redact): Json {
  const entry: Json = { ...rest, form: FORM_NAMES.find((name) => name === form), check: soundChecks(check, redact) };
  const clean = (value: unknown): unknown => (typeof value === 'string' ? redact(value).trim() : value);
  const fields = Object.keys(draftSchema.properties).filter(
    (name) => entry[name] !== null && entry[name] !== undefined,
  );
  return Object.fromEntries(
    fields.map((name) => [name, Array.isArray(entry[name]) ? entry[name].map(clean) : clean(entry[name])]),
  );
}

/** A check that holds a secret is left out, since it would match nothing once redacted. */
function soundChecks(value: unknown, redact: Redact): Json | Json[] | undefined {
  const checks = [value]
    .flat()
    .filter(isObject)
    .map((check) => Object.fromEntries(Object.entries(check).filter(([, field]) => field)))
    .filter((check) => !faultOfChecks(check) && Object.values(check).every((text) => redact(String(text)) === text))
    .slice(0, MAX_CHECKS);
  return checks.length > 1 ? checks : checks[0];
}
