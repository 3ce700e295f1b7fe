import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { configSchema } from '../../../../state/generated/config.js';
import { setInJsonc } from '../../../config/edit-jsonc.js';
import { blaming } from '../../../config/faults.js';
import { decodeText, parseSettings } from '../../../config/jsonc.js';
import { resolveConfig } from '../../../config/load.js';
import { needsPerson, readConfig, writeConfigChange } from '../../../config/write.js';
import { messageOf, UsageError } from '../../../core/errors.js';
import { asList, type Json } from '../../../core/json.js';
import type { Workspace } from '../../../core/workspace.js';
import { createRedactor } from '../../../text/redact/redact.js';

/** skill-extractor's defaults. They are not imported: the user did not choose them, and they would shut out other agents. */
const ITS_DEFAULTS: Json = {
  sources: ['claude_code'],
  mining_backend: 'claude_cli',
  model: 'sonnet',
  model_fallbacks: ['haiku'],
};

/**
 * Adds its settings to the user's config, whose own values and comments stay. Returns the keys that were set.
 * Of the protected keys, only those that keep text out are carried. The rest is the user's to set.
 */
export function importConfig(workspace: Workspace, file: string, dropped: string[]): string[] {
  const { host, paths } = workspace;
  const before = readConfig(paths.config);
  let text = decodeText(Buffer.from(before ?? '{}\n'));
  const own = parseSettings(Buffer.from(text));
  const defaults: Json = { ...resolveConfig({}, host, paths) };
  const set: string[] = [];
  const settings = blaming(file, () => parseSettings(readFileSync(file)), 'Nothing was imported.');
  const redact = createRedactor({ redact_secrets: true, redact_patterns: [] });
  if (asList(settings.exclude_projects).length === 0)
    dropped.push(`exclusions: none were found in ${file}, so no project is kept out on its account`);
  for (const [theirKey, theirs] of Object.entries(settings)) {
    const key = theirKey === 'max_segments_per_run' ? 'max_calls_per_run' : theirKey;
    const mine = own[key] ?? own[theirKey];
    const isList = key === 'exclude_projects' && Array.isArray(theirs);
    const value = isList ? [...new Set([...asList(mine), ...theirs])] : theirs;
    if (isDeepStrictEqual(value, mine ?? defaults[key])) continue;
    const reason =
      (!Object.hasOwn(configSchema.properties, key) && 'skillmine has no use for it') ||
      (isDeepStrictEqual(value, ITS_DEFAULTS[key]) && "it is skill-extractor's default, and skillmine has its own") ||
      (mine !== undefined && !isList && 'your config already sets it') ||
      (!isFree(key, own) &&
        `it needs your confirmation. To carry it over, run: skillmine config set ${key} '${redact(JSON.stringify(value))}'`) ||
      faultOf(() => resolveConfig({ ...own, [key]: value }, host, paths), key);
    if (reason) dropped.push(`config key ${theirKey}: ${reason}`);
    else {
      text = setInJsonc(text, [key], value);
      set.push(key);
    }
  }
  if (set.length > 0) writeConfigChange(workspace, { before, after: text });
  return set;
}

/** A faulty exclusion or scope stops the import, which would otherwise bring in what it was meant to keep out. */
function faultOf(check: () => unknown, key: string): string | null {
  try {
    check();
    return null;
  } catch (error) {
    if (key !== 'scope' && key !== 'exclude_projects') return messageOf(error);
    throw new UsageError(`skill-extractor's config: ${messageOf(error)} Nothing was imported.`, { cause: error });
  }
}

/** A scope is carried only where the user has none, and so can only narrow what is read. */
function isFree(key: string, own: Json): boolean {
  return key === 'exclude_projects' || key === 'scope' || !needsPerson(key, own);
}
