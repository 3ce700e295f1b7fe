import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Consent, validateConsent } from '../../state/generated/consent.js';
import { SkillmineError } from '../core/errors.js';
import { asObject } from '../core/json.js';
import { readJson } from '../core/system/files.js';
import type { Paths } from '../core/workspace.js';
import { NewerFormatError } from './database.js';
import { replaceDurably } from './files.js';
import { convertConsent } from './migrate/consent.js';

export type Answers = Consent['backends'];

// A file of its own and not a row of the index: a "no" must outlive a rebuild.
export function readConsent(paths: Paths): Answers {
  const path = join(paths.state, 'consent.json');
  if (!existsSync(path)) return {};
  const consent = convertConsent(readJson(path));
  if (Number(asObject(consent).v) > 2) throw new NewerFormatError(path);
  if (!validateConsent(consent))
    throw new SkillmineError(`${path} is damaged. Delete it, and run skillmine on a terminal.`);
  return consent.backends;
}

/** Other backends keep their answers. */
export function writeConsent(paths: Paths, answers: Answers): void {
  const consent: Consent = { v: 2, backends: { ...readConsent(paths), ...answers } };
  replaceDurably(join(paths.state, 'consent.json'), `${JSON.stringify(consent)}\n`);
}
