// Reads a model's reply, which may stand in a code fence or in prose, be cut short, or be an error notice.

import { type Draft, draftSchema, validateDraft } from '../../state/generated/draft.js';
import { faultOfChecks } from '../agents/checks/valid.js';
import { FORM_NAMES } from '../agents/forms/table.js';
import { asList, asObject, isObject, type Json, parseJson, valueEnd } from '../core/json.js';
import type { Redact } from '../text/redact/redact.js';

const MAX_DRAFTS = 50;
const MAX_CHECKS = 4;
/** Each failed try scans to the end of the reply, so their number is bounded. */
const MAX_FAILED_TRIES = 200;
const ERROR_NOTICE =
  /\b(?:error|exception|traceback|rate.?limit|usage limit|quota|overloaded|unauthori[sz]ed|not logged in|timed out|unavailable)\b/i;

/** A model leaves the fields that do not apply empty. */
const CHECKS_SCHEMA = {
  type: 'array',
  items: closedObject(
    Object.fromEntries(
      ['forbid', 'forbid_edit', 'forbid_text', 'in', 'require', 'before'].map((name) => [name, { type: 'string' }]),
    ),
  ),
};

/** The reply's schema in the subset that constrained decoders accept: every field required, and no bounds. */
export const REPLY_SCHEMA = closedObject({
  dismissed: { type: 'array', items: { type: 'string' } },
  candidates: {
    type: 'array',
    items: closedObject(
      Object.fromEntries(
        Object.entries<Json>(draftSchema.properties).map(([name, { type = 'string', enum: values, items }]) => [
          name,
          name === 'check' ? CHECKS_SCHEMA : { type, enum: name === 'form' ? FORM_NAMES : values, items },
        ]),
      ),
    ),
  },
});

export function closedObject(properties: Json): Json {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

/** With the labels of the themes that the model takes for noise. */
export function parseReply(reply: string, redact: Redact): { drafts: Draft[]; dismissed: string[] } | null {
  const drafts = parseDrafts(reply, redact);
  return (
    drafts && {
      drafts,
      dismissed: jsonValuesIn(reply)
        .values.flatMap((value) => asList(asObject(value).dismissed))
        .map(String),
    }
  );
}

/** The valid drafts, redacted. Null if the reply neither holds one nor says that there is none. */
export function parseDrafts(reply: string, redact: Redact): Draft[] | null {
  const { values, prose, broken } = jsonValuesIn(reply);
  const drafts = entriesOf(values)
    .map((entry) => tidy(entry, redact))
    .flatMap((entry) => (validateDraft(entry) ? [entry] : []));
  if (drafts.length > 0) return drafts.slice(0, MAX_DRAFTS);

  // A bare [] also turns up inside error notices and inside a draft that was cut short.
  const saysNone = (value: unknown): boolean =>
    isObject(value)
      ? Array.isArray(value.candidates) && value.candidates.length === 0 && !value.error
      : Array.isArray(value) && value.length === 0 && values.length === 1 && !broken && !ERROR_NOTICE.test(prose);
  return values.some(saysNone) ? [] : null;
}

/** What is wrong with the first draft of a reply that holds drafts and no valid one. */
export function faultInDrafts(reply: string): string | null {
  const entry = entriesOf(jsonValuesIn(reply).values).find((each) => 'name' in each);
  if (!entry || validateDraft(tidy(entry, String))) return null;
  const [error] = validateDraft.errors ?? [];
  return error ? `in its first draft, ${error.instancePath.slice(1) || 'it'} ${error.message}` : null;
}

function entriesOf(values: unknown[]): Json[] {
  return values
    .map((value) => (isObject(value) ? (value.candidates ?? [value]) : value))
    .filter(Array.isArray)
    .flat()
    .filter(isObject);
}

/** The outermost JSON objects and arrays of a reply, and the text around them. */
export function jsonValuesIn(reply: string): { values: unknown[]; prose: string; broken: boolean } {
  // Local reasoning models write their thinking first, with trial answers in it.
  const text = /^\s*<think>/.test(reply) ? reply.slice(reply.indexOf('</think>')) : reply;
  const values: unknown[] = [];
  const opening = /\{\s*"|\[\s*[{\]]/g;
  let prose = '';
  let covered = 0;
  let failures = 0;
  for (let match = opening.exec(text); match && failures < MAX_FAILED_TRIES; match = opening.exec(text)) {
    const end = valueEnd(text, match.index);
    const value = end > 0 ? parseJson(text.slice(match.index, end)) : undefined;
    if (value === undefined) {
      failures += 1;
      opening.lastIndex = match.index + 1;
      continue;
    }
    values.push(value);
    prose += text.slice(covered, match.index);
    covered = end;
    opening.lastIndex = end;
  }
  return { values, prose: prose + text.slice(covered), broken: failures > 0 };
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
