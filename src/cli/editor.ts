// A candidate as a Markdown file in the user's editor.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { decodeText } from '../config/jsonc.js';
import { type TextFields, textFieldsOf } from '../core/candidate.js';
import { SkillmineError, UsageError } from '../core/errors.js';
import type { Json } from '../core/json.js';
import { startProcess } from '../core/system/run.js';
import type { Workspace } from '../core/workspace.js';
import { splitFrontMatter } from '../text/front-matter.js';
import { inert, isInteractive, warn } from './output.js';
import { openWorkspace } from './workspace.js';

export function toDocument(candidate: TextFields): string {
  const { body, ...fields } = textFieldsOf(candidate);
  // Escape control characters, since an editor may pass them on to the terminal.
  return inert(`---\n${stringify(fields, { lineWidth: 0 })}---\n\n${body}\n`);
}

/** The fields that differ between two documents, as edits. */
export function editsBetween(before: string, after: string): Json {
  const [old, now] = [before, after].map((text): Json => {
    const { fields, body, fault } = splitFrontMatter(text);
    if (fault) throw new UsageError(`The edited text cannot be read: ${fault}`);
    const { response_guard: guard = null, check = null, trigger, tags } = fields;
    return { ...fields, response_guard: guard, check, trigger: trigger ?? '', tags: tags ?? [], body };
  }) as [Json, Json];
  return Object.fromEntries(
    Object.entries(now).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(old[key])),
  );
}

/** Opens a document in the editor, and applies what changed. If that fails, the text is printed so that it is not lost. */
export async function applyByHand(
  load: (workspace: Workspace) => string | Promise<string>,
  apply: (edits: Json) => Promise<void>,
): Promise<void> {
  if (!isInteractive()) throw new UsageError('There is no terminal for an editor. Give --edits FILE.');
  const workspace = openWorkspace();
  const before = await load(workspace);
  const after = await openEditor(workspace, before);
  let isApplied = false;
  try {
    await apply(editsBetween(before, after));
    // A refusal by the risk lint sets the exit status, and does not throw.
    isApplied = !process.exitCode;
  } finally {
    if (!isApplied && after !== before) warn(`Nothing was saved. You wrote:\n\n${after}`);
  }
}

export async function openEditor({ host, paths }: Workspace, text: string): Promise<string> {
  const isWindows = process.platform === 'win32';
  const editor = host.env.VISUAL || host.env.EDITOR || (isWindows ? 'notepad' : 'vi');
  mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(paths.state, 'edit-'));
  const file = join(folder, 'lesson.md');
  try {
    writeFileSync(file, text, { mode: 0o600 });
    // As in git, the setting is a shell command, such as "code --wait".
    const command = `${editor} ${isWindows ? '"%SKILLMINE_FILE%"' : '"$SKILLMINE_FILE"'}`;
    const { failed } = await startProcess({ ...host.env, SKILLMINE_FILE: file }, command, [], {
      shell: true,
      stdio: 'inherit',
    });
    if (failed)
      throw new SkillmineError(`The editor "${editor}" failed, so nothing was changed. Set EDITOR to another.`);
    return decodeText(readFileSync(file));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
