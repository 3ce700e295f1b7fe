// What a tool call runs or edits, by the names of tools and arguments that agents have in common.
import { posix } from 'node:path';
import type { TextEdit, ToolUse } from '../src/core/action.js';
import { asList, asObject, asString, type Json } from '../src/core/json.js';
import { plainPath } from '../src/read/project/paths.js';

const EDIT_TOOL = /edit|write|patch|replace|create_file|^(?:create|delete)$/i;
/** The `command` of another tool, such as an MCP server's, may be anything, and run anywhere. */
const SHELL_TOOL =
  /^(?:bash|shell|powershell|exec|(?:exec|execute|shell)_command|(?:local|run)_shell(?:_command)?|run_terminal_cmd)$/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.{1,500})/gm;

export function readToolUse(tool: string, given: unknown, cwd: string): ToolUse | null {
  const input = inputOf(given);
  const files = editedFiles(tool, input);
  const command = SHELL_TOOL.test(tool) ? asString(input.command) : '';
  const folder = plainPath(folderOf(input));
  const from = /^(?:\/|[a-z]:)/i.test(folder) ? folder : cwd && posix.join(plainPath(cwd), folder);
  if (files.length > 0) return { cwd: from, files, texts: editedTexts(tool, input) };
  return command ? { cwd: from, command } : null;
}

/** Cursor and Copilot pass a patch as a bare string. */
export function inputOf(given: unknown): Json {
  return typeof given === 'string' ? { patch: given } : asObject(given);
}

export function editedFiles(tool: string, input: Json): string[] {
  const file = fileOf(input);
  if (file && EDIT_TOOL.test(tool)) return [file];
  return Array.from(patchOf(tool, input).matchAll(PATCHED_FILE), ([, path = '']) => path.trim());
}

export function editedTexts(tool: string, input: Json): TextEdit[] {
  const file = fileOf(input);
  if (!file || !EDIT_TOOL.test(tool)) return textsOfPatch(patchOf(tool, input));
  const whole = input.content ?? input.contents ?? input.file_text;
  if (whole !== undefined) return [{ file, added: asString(whole), removed: null }];
  const edits = [input, ...asList(input.edits).map(asObject)];
  const join = (...keys: string[]): string =>
    edits.flatMap((edit) => keys.flatMap((key) => asString(edit[key]) || [])).join('\n');
  const added = join('new_string', 'newString', 'newText', 'new_str', 'new_source');
  return [{ file, added, removed: join('old_string', 'oldString', 'oldText', 'old_str') }];
}

export function textsOfPatch(patch: string): TextEdit[] {
  const [, ...parts] = patch.split(PATCHED_FILE);
  return parts.flatMap((file, at) => (at % 2 === 0 ? textOfDiff(file.trim(), parts[at + 1] ?? '') : []));
}

export function textOfDiff(file: string, diff: string): TextEdit {
  const lines = diff.split('\n');
  const marked = (sign: string): string => lines.flatMap((line) => (line[0] === sign ? line.slice(1) : [])).join('\n');
  return { file, added: marked('+'), removed: marked('-') };
}

/** Codex gives a patch as the command of its own tool, or of the shell. */
function patchOf(tool: string, input: Json): string {
  const command = asString(input.command);
  const isPatch = /^apply_patch\b/.test(tool) || /^apply_patch\b/.test(command);
  return asString(input.patchText ?? input.patch) || (isPatch ? command : '');
}

export function fileOf(input: Json): string {
  return asString(input.file_path ?? input.filePath ?? input.path ?? input.notebook_path ?? input.absolute_path);
}

/** Where a command runs, if the call names a folder. */
export function folderOf(input: Json): string {
  return asString(input.workdir ?? input.dir_path ?? input.working_directory ?? input.cwd);
}
