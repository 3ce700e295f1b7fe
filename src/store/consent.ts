import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Consent, validateConsent } from '../../state/generated/consent.js';
import { SkillmineError } from '../model/errors.js';
import { asObject, parseJson } from '../model/json.js';
import type { Paths } from '../model/workspace.js';
import { NewerFormatError } from './database.js';
import { replaceDurably } from './files.js';

export type Answers = Consent['backends'];

// A file of its own and not a row of the index: a "no" must outlive a rebuild.
export function readConsent(paths: Paths): Answers {
  const path = join(paths.state, 'consent.json');
  if (!existsSync(path)) return {};
  const consent = parseJson(readFileSync(path, 'utf8').trim());
  if (Number(asObject(consent).v) > 1) throw new NewerFormatError(path);
  if (!validateConsent(consent))
    throw new SkillmineError(`${path} is damaged. Delete it, and run skillmine on a terminal.`);
  return consent.backends;
}

export function writeConsent(paths: Paths, backends: Answers): void {
  const consent: Consent = { v: 1, backends };
  mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  replaceDurably(join(paths.state, 'consent.json'), `${JSON.stringify(consent)}\n`);
}
