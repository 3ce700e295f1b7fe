// One entry of `scope` or `exclude_projects`, as people write it.

import { fileURLToPath } from 'node:url';
import { UsageError } from '../../core/errors.js';
import { lastPart, plainPath, resolveLinks } from './paths.js';
import { remoteId } from './repository.js';

export interface Entry {
  /** Whether a path from `comparable` holds it. */
  matches(path: string): boolean;
  /** The folder that it names, if it is a whole path. */
  folder: string | null;
  /** Its last part, if it has several. */
  name: string | null;
  /** Matches the ids from `remoteId` that it names, if it can be read as an address. */
  remote: RegExp | null;
}

const HOME = /^(?:~|\$HOME|\$\{HOME\}|%(?:USERPROFILE|HOME)%|\$env:USERPROFILE)(?=$|[/\\])/i;
const ADDRESS = /^(?:(?:https?|ssh|git):\/\/|[\w.-]+@[\w.-]+:)/i;
/** "github.com/acme/x" is an address with no scheme, and may be part of a path too, as under Go's src folder. */
const BARE_ADDRESS = /^[\w-]+(?:\.[\w-]+)+[/:]|^[\w.-]+\.(?:com|org|net)$/i;
const FAULTS: [RegExp, string][] = [
  [/^\.\.?(?:$|[/\\])/, 'is relative, and skillmine does not run in one folder. Give the whole path'],
  [/^~/, 'starts with another user’s home folder. Give the whole path'],
  [
    /(?:^|[/\\])(?:\$\{?[A-Z_]+\}?|%\w+%)(?:$|[/\\])/,
    'holds a variable, and only the home folder’s is known. Give the whole path',
  ],
  [/^\^|\$$|\.\*[^/]|\|/, 'reads as a regular expression. Give a part of the path, in which * stands for anything'],
  [/^!/, 'starts with !, but entries cannot be negated. List the folders to read in "scope"'],
  [/[,;] *[/~]/, 'holds several paths. Give each as an entry of its own'],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: JSON turns the \t of C:\temp into one
  [/[\u0000-\u001f]/, 'holds a control character. Write each \\ twice'],
];

/** Throws if it is not clear what was meant. */
export function parseEntry(typed: string, home: string): Entry {
  const bare = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (ADDRESS.test(bare)) return { matches: () => false, folder: null, ...parseAddress(bare) };
  const unwrapped = bare.startsWith('file://') ? fileURLToPath(bare) : bare;
  // A path that was dragged into a terminal has a backslash before each space.
  const text = unwrapped.replace(HOME, () => home).replace(/\\(?=[ ()'&])/g, '');
  const fault = text === '' ? 'is blank' : FAULTS.find(([pattern]) => pattern.test(text))?.[1];
  if (fault) throw new UsageError(`${JSON.stringify(typed)} ${fault}.`);
  const path = text.replace(/^\*+(?=[/\\])|(?<=[/\\])\*+$/g, '');
  const isWhole = /^(?:[/\\]|[a-z]:)/i.test(path) && !text.startsWith('*');
  const end = /[/\\]$/.test(path) ? '/' : '';
  const spellings = [path, ...(isWhole ? [resolveLinks(path)] : [])].map((each) => comparable(each).slice(0, -1) + end);
  const pattern = new RegExp(spellings.map(toPattern).join('|'));
  const isPlain = !path.includes('*');
  return {
    matches: (other) => pattern.test(other),
    folder: isWhole && isPlain ? path : null,
    name: isPlain && /[^/\\][/\\]+[^/\\]/.test(path) ? lastPart(path).toLowerCase() : null,
    remote: null,
    ...(BARE_ADDRESS.test(text) && parseAddress(text)),
  };
}

/** An address names one repository, or all those of an owner or a host. */
function parseAddress(address: string): Pick<Entry, 'name' | 'remote'> {
  const id = remoteId(address.replaceAll('\\', '/')).replace(/^www\./, '');
  return { name: lastPart(id), remote: new RegExp(`^(?:www\\.)?${toPattern(id)}(?:/|$)`) };
}

/** An exclusion ignores case on every system: to keep out too much is the smaller harm. */
export function comparable(path: string): string {
  return `${plainPath(path.replaceAll('\\', '/')).normalize('NFC').toLowerCase()}/`;
}

/** As Claude Code names a project's folder of transcripts, and as skill-extractor's exclusions are written. */
export function slugOf(path: string): string {
  return path.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '-');
}

function toPattern(text: string): string {
  return text.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replace(/\*+/g, '.*');
}
