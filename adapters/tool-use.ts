// What a tool call runs or edits, by the names of tools and arguments that agents have in common.
import { posix } from 'node:path';
import type { ToolUse } from '../src/core/action.js';
import { asObject, asString, type Json } from '../src/core/json.js';
import { plainPath } from '../src/read/project/paths.js';

const EDIT_TOOL = /edit|write|patch|replace|create_file|^delete$/i;
/** The `command` of another tool, such as an MCP server's, may be anything, and run anywhere. */
const SHELL_TOOLS =
  'bash shell powershell exec exec_command local_shell local_shell_command run_shell run_shell_command shell_command run_terminal_cmd execute_command'.split(
    ' ',
  );
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.{1,500})/gm;

export function readToolUse(tool: string, given: unknown, cwd: string): ToolUse | null {
  const input = typeof given === 'string' ? { patch: given } : asObject(given);
  const files = editedFiles(tool, input);
  const command = SHELL_TOOLS.includes(tool.toLowerCase()) ? asString(input.command) : '';
  const folder = plainPath(folderOf(input));
  const from = /^(?:\/|[a-z]:)/i.test(folder) ? folder : cwd && posix.join(plainPath(cwd), folder);
  if (files.length > 0) return { cwd: from, files };
  return command ? { cwd: from, command } : null;
}

export function editedFiles(tool: string, input: Json): string[] {
  const file = fileOf(input);
  if (file && EDIT_TOOL.test(tool)) return [file];
  // Codex gives a patch as the command of its own tool, or of the shell.
  const command = asString(input.command);
  const patch =
    asString(input.patchText ?? input.patch) ||
    (/^apply_patch\b/.test(tool) || /^apply_patch\b/.test(command) ? command : '');
  return patch ? Array.from(patch.matchAll(PATCHED_FILE), ([, path = '']) => path.trim()) : [];
}

export function fileOf(input: Json): string {
  return asString(input.file_path ?? input.filePath ?? input.path ?? input.notebook_path ?? input.absolute_path);
}

/** Where a command runs, if the call names a folder. */
export function folderOf(input: Json): string {
  return asString(input.workdir ?? input.dir_path ?? input.working_directory ?? input.cwd);
}
