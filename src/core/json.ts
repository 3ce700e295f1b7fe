// Transcript formats drift, so records are read by these total accessors and not against a schema:
// a field of an unexpected type reads as absent and costs nothing else.

export type Json = Record<string, unknown>;

const EMPTY: Json = Object.freeze({});

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): Json {
  return isObject(value) ? value : EMPTY;
}

export function asString(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The value at a path, such as `choices.0.message`. */
export function valueAt(value: unknown, path: string | string[]): unknown {
  const keys = typeof path === 'string' ? path.split('.') : path;
  return keys.reduce((parent, key) => (parent as Json | undefined)?.[key], value);
}

/** Undefined if `text` is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A copy of a JSON value, with each text in it changed. */
export function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((each) => mapTexts(each, change)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, mapTexts(each, change)])) as T;
}

/** The text of a message's content, which is a string or a list of blocks. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  let text = '';
  for (const block of asList(content)) {
    const part = typeof block === 'string' ? block : asString(asObject(block).text);
    if (part) text = text ? `${text}\n${part}` : part;
  }
  return text;
}

/** The index after the bracket that closes the one at `start`, or minus the index at which that proved hopeless. */
export function valueEnd(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let index = start; index < text.length; index += 1) {
    const char = text[index];
    if (char === '\\') {
      if (!quoted) return -index;
      index += 1;
    } else if (char === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (char === '{' || char === '[') depth += 1;
    else if ((char === '}' || char === ']') && --depth === 0) return index + 1;
  }
  return -text.length;
}
