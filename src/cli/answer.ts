// What the commands on candidates and lessons share: their flags, and the way they answer.

import { readFileSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { decodeText } from '../config/jsonc.js';
import { messageOf, UsageError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { RiskError } from '../lessons/review/risks.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { describeFinding } from './candidate-text.js';
import type { Step } from './next.js';
import { printNext } from './next.js';
import { print, printJson, wantsJson, warn } from './output.js';
import { openWorkspace } from './workspace.js';

const RISKY = 3;

export const JSON_FLAG = ['--json', 'print JSON, as is done anyway when stdout is not a terminal'] as const;
export const EDITS_FLAG = [
  '--edits <file>',
  'JSON with any of name, title, description, trigger, body, tags, said, check, response_guard; - for stdin',
] as const;
export const COMMENT_FLAG = ['--comment <text>', 'why; later mining learns from it'] as const;
export const RISK_FLAG = ['--acknowledge-risk', 'go ahead although the risk lint has findings'] as const;

export interface Flags {
  json?: boolean;
  edits?: string;
  comment?: string;
  acknowledgeRisk?: boolean;
}

/** Prints the result of `work`: as JSON for a script, and for a person in words, with the `next` step. */
export async function answer<T>(
  flags: Flags,
  work: (store: Store, workspace: Workspace) => T | Promise<T>,
  describe: (value: T) => string,
  next?: Step[],
): Promise<void> {
  const workspace = openWorkspace();
  try {
    const value = await withStore(workspace, (store) => work(store, workspace));
    if (wantsJson(flags)) return printJson(value);
    print(describe(value));
    if (next) await printNext(workspace, next);
  } catch (error) {
    if (!(error instanceof RiskError)) throw error;
    const { id, risk, findings } = error;
    const hint = 'Edit these lines out, or read them and add --acknowledge-risk.';
    warn([error.message, ...findings.map(describeFinding), hint].join('\n'));
    if (wantsJson(flags)) printJson({ error: 'risky', id, risk, hint, findings });
    process.exitCode = RISKY;
  }
}

export function readEdits({ edits: file }: Flags): unknown {
  if (file === undefined) return undefined;
  try {
    return JSON.parse(decodeText(readFileSync(file === '-' ? 0 : file)));
  } catch (error) {
    throw new UsageError(`--edits: cannot read ${file} as JSON: ${messageOf(error)}`, { cause: error });
  }
}

export function parseRevision(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('A revision is a number, from 1.');
  return Number(text);
}
