// Changes one key of the user's config. The file may be faulty to begin with, since this is how it is mended.

import { existsSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import { getNodeValue, type ParseError, parseTree } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import { configSchema } from '../../state/generated/config.js';
import { SkillmineError, UsageError } from '../core/errors.js';
import { asObject, type Json, parseJson, valueAt } from '../core/json.js';
import { whenFree } from '../core/system/busy.js';
import type { Setup, Workspace } from '../core/workspace.js';
import { chooseSources } from '../read/tail/discover.js';
import { setInJsonc } from './edit-jsonc.js';
import { blaming } from './faults.js';
import { decodeText, nodeAt, parseSettings } from './jsonc.js';
import { resolveConfig } from './load.js';
import { checkTargets } from './targets.js';

/** They decide what reaches the queue, and so, with auto_approve_memories on, what is approved. */
const QUEUE_KEYS = [
  'max_pending',
  'min_confidence',
  'min_utility',
  'surface_threshold',
  'min_occurrences',
  'dedup_similarity',
];
/** All that can be set with no person at hand. A key that is not listed here is protected. */
export const HARMLESS_KEYS = ['notify', 'settle_minutes', ...QUEUE_KEYS];
const [CALLS_KEY, CALLS_ALIAS] = ['max_calls_per_run', 'max_segments_per_run'];
const MEND_BY_HAND = 'Mend that in an editor first.';
const BYTE_ORDER_MARK = '\ufeff';

export interface ConfigChange {
  key: string;
  /** As the file has them. Undefined stands for the default. */
  previous: unknown;
  value: unknown;
  needsPerson: boolean;
  /** What is still wrong with another key. */
  fault: string | null;
  before: string | null;
  after: string;
}

/** `typed` is JSON, or else plain text. Undefined removes the key. It writes nothing. */
export function planConfigChange(setup: Setup, dottedKey: string, typed: string | undefined): ConfigChange {
  const { config: file } = setup.paths;
  const before = readConfig(file);
  const mark = before?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const text = withObject(before?.slice(mark.length) ?? '', file);
  const own = settingsIn(text);
  const key = dottedKey === CALLS_ALIAS ? CALLS_KEY : dottedKey;
  const path = key in own ? [key] : key.split('.');
  const [top = ''] = path;
  const isKnown = Object.hasOwn(configSchema.properties, top);
  if (!isKnown && (typed !== undefined || !Object.hasOwn(own, top))) throw unknownKey(setup, top);

  const base = key === CALLS_KEY ? setInJsonc(text, [CALLS_ALIAS], undefined) : text;
  const attempts = readingsOf(typed).map((value) => {
    const after = setInJsonc(base, path, value);
    const changed = settingsIn(after)[top];
    return { value, after, fault: faultOf(setup, () => (changed === undefined ? {} : { [top]: changed })) };
  });
  const { value, after, fault } = attempts.find((each) => !each.fault) ?? (attempts[0] as (typeof attempts)[number]);
  if (fault) throw new UsageError(`${fault} Nothing was changed.`);

  return {
    key,
    previous: key === CALLS_KEY ? (own[key] ?? own[CALLS_ALIAS]) : valueAt(own, path),
    value,
    // An empty file may be one whose exclusions were lost, and that stops mining until somebody looks.
    needsPerson: needsPerson(key, own) || before?.trim() === '',
    fault: faultOf(setup, () => parseSettings(Buffer.from(after))),
    before,
    after: mark + after,
  };
}

/** `own` has the user's present settings. */
export function needsPerson(key: string, own: Json): boolean {
  return !HARMLESS_KEYS.includes(key) || ((own.auto_approve_memories ?? false) !== false && QUEUE_KEYS.includes(key));
}

export function writeConfigChange({ paths }: Setup, { before, after }: Pick<ConfigChange, 'before' | 'after'>): void {
  if (readConfig(paths.config) !== before)
    throw new SkillmineError(`${paths.config} has changed meanwhile, and was left as it is. Try again.`);
  if (after === before) return;
  mkdirSync(paths.home, { recursive: true, mode: 0o700 });
  // It follows a link into the user's dotfiles, and keeps an existing file's mode.
  whenFree(() => writeFileAtomic.sync(paths.config, after, before === null ? { mode: 0o600 } : {}));
}

/** A key's value in force. Null for a part of a key that is not set. */
export function readSetting(workspace: Workspace, dottedKey: string): unknown {
  const path = (dottedKey === CALLS_ALIAS ? CALLS_KEY : dottedKey).split('.');
  const [top = '', part] = path;
  if (!Object.hasOwn(configSchema.properties, top)) throw unknownKey(workspace, top);
  const parts = Object.keys(asObject(valueAt(configSchema.properties, [top, 'properties'])));
  if (part !== undefined && (path.length > 2 || !parts.includes(part)))
    throw new UsageError(`unknown key "${dottedKey}". "${top}" has ${parts.join(', ') || 'no parts'}.`);
  return valueAt(workspace.config, path) ?? null;
}

export function readConfig(file: string): string | null {
  if (!lstatSync(file, { throwIfNoEntry: false })) return null;
  if (!existsSync(file)) throw new UsageError(`${file} is a link that leads nowhere. Mend or remove it.`);
  const bytes = readFileSync(file);
  blaming(file, () => decodeText(bytes), MEND_BY_HAND);
  return bytes.toString();
}

/** A key given twice can be mended. Broken JSON cannot, since what it was meant to say is a guess. */
function withObject(text: string, file: string): string {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0 || (tree && tree.type !== 'object'))
    blaming(file, () => parseSettings(Buffer.from(text)), MEND_BY_HAND);
  return tree ? text : `${text.trim() && `${text.trimEnd()}\n`}{}\n`;
}

/** "4" is a number for max_pending, and a name for model. */
function readingsOf(typed: string | undefined): unknown[] {
  const json = typed === undefined ? undefined : parseJson(typed);
  if (json === undefined && /^\s*[[{]/.test(typed ?? ''))
    throw new UsageError(`The value is not valid JSON. Quote it for your shell, as in '["one", "two"]'.`);
  if (json === undefined) return [typed];
  return typeof json === 'number' ? [json, typed] : [json];
}

function faultOf({ host, paths, agents }: Setup, overrides: () => Json): string | null {
  try {
    const config = resolveConfig(overrides(), host, paths);
    chooseSources(agents, host, config);
    checkTargets(agents, config);
    return null;
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}

function unknownKey(setup: Setup, key: string): UsageError {
  return new UsageError(faultOf(setup, () => ({ [key]: null })) ?? `unknown key "${key}".`);
}

function settingsIn(text: string): Json {
  const tree = nodeAt(text, []);
  return asObject(tree && getNodeValue(tree));
}
