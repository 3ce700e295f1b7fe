// Tells what `import` was pointed at, and finds skill-extractor's parts.

import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { ifReadable, SkillmineError } from '../../../core/errors.js';
import type { Host } from '../../../core/host.js';
import { asObject, asString, parseJson } from '../../../core/json.js';
import { readJson } from '../../../core/system/files.js';
import { MANIFEST } from '../catalog/manifest.js';
import { isRepositoryAddress } from '../discover/address.js';

const CANDIDATES = 'candidates.jsonl';
/** skill-extractor has none of these. */
const OWN_FILES = ['index.db', 'pending.jsonl', 'lessons.jsonl'];
const TIMER = 'Library/LaunchAgents/ai.surenode.skill-extractor.plist';

/** Any git repository counts as a catalog, since the catalog may be in one of its subfolders. */
export function isCatalog(source: string): boolean {
  if (!existsSync(source)) return isRepositoryAddress(source);
  const has = (name: string): boolean => existsSync(join(source, name));
  return has(MANIFEST) || (!stateIn(source) && (has('.git') || has('HEAD')));
}

/** Its state folder, and its config file if that can be found. */
export function findExtractor(host: Host, given: string | undefined): { state: string; config: string | undefined } {
  const folder = resolve(given ?? join(host.home, '.claude', 'skill-extractor'));
  const state = stateIn(folder);
  if (!state)
    throw new SkillmineError(
      `${folder} holds neither a ${MANIFEST} nor skill-extractor's ${CANDIDATES}. Name the folder of one of them.`,
    );
  if (isOwnState(state))
    throw new SkillmineError(
      `${state} is skillmine's own state, and cannot be imported. To bring its lessons here, run "skillmine export FOLDER" where it is in use, and then "skillmine import FOLDER" here.`,
    );
  // The config is in its checkout, which its installer notes beside the state.
  const checkout = asString(asObject(ifReadable(() => readJson(join(state, '..', 'extension-config.json')))).repo);
  const folders = [folder, join(state, '..'), checkout].filter((each) => isAbsolute(each));
  return { state, config: folders.map((each) => join(each, 'config.json')).find(existsSync) };
}

/** Left running, it would mine the same sessions, and be paid for too. */
export function timerNotes({ home }: Host): string[] {
  if (!existsSync(join(home, TIMER))) return [];
  return [`skill-extractor still mines, and spends, on its timer. To stop it: launchctl unload -w ~/${TIMER}`];
}

function stateIn(folder: string): string | undefined {
  return [join(folder, 'state'), folder].find((each) =>
    [CANDIDATES, ...OWN_FILES].some((name) => existsSync(join(each, name))),
  );
}

/** A copy may have nothing but its candidates, each of which has a format version. */
function isOwnState(state: string): boolean {
  if (OWN_FILES.some((name) => existsSync(join(state, name)))) return true;
  const [first = ''] = readFileSync(join(state, CANDIDATES), 'utf8').trim().split('\n', 1);
  const { v, evidence } = asObject(parseJson(first));
  return typeof v === 'number' && Array.isArray(evidence);
}
