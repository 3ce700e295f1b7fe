import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Consent, validateConsent } from '../../state/generated/consent.js';
import { SkillmineError } from '../core/errors.js';
import { asObject, parseJson } from '../core/json.js';
import type { Paths } from '../core/workspace.js';
import { NewerFormatError } from './database.js';
import { replaceDurably } from './files.js';

export type Answers = Consent['backends'];

type Question = 'backends' | 'instructions';

export function readConsent(paths: Paths, question: Question = 'backends'): Answers {
  return readAll(paths)[question] ?? {};
}

export function writeConsent(paths: Paths, answers: Answers, question: Question = 'backends'): void {
  const consent: Consent = { ...readAll(paths), [question]: answers };
  mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  replaceDurably(join(paths.state, 'consent.json'), `${JSON.stringify(consent)}\n`);
}

// A file of its own and not a row of the index: a "no" must outlive a rebuild.
function readAll(paths: Paths): Consent {
  const path = join(paths.state, 'consent.json');
  if (!existsSync(path)) return { v: 1, backends: {} };
  const consent = parseJson(readFileSync(path, 'utf8').trim());
  if (Number(asObject(consent).v) > 1) throw new NewerFormatError(path);
  if (!validateConsent(consent))
    throw new SkillmineError(`${path} is damaged. Delete it, and run skillmine on a terminal.`);
  return consent;
}
