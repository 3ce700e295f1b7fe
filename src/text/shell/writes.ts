// Edits that an agent makes through the shell. A generator's output does not count, or `forbid_edit` would block
// the right way to change a generated file.
import type { Run } from './runs.js';
import { programOf } from './wrappers.js';

const TYPES_TEXT = ['echo', 'print', 'printf', 'cat'];
const EDITS_IN_PLACE = ['sed', 'gsed', 'perl'];
const IN_PLACE = /^(?:-[0a-zE]{0,3}i|-[nE]?I$|-I\.|--in-place)/;
const GIVES_SCRIPT = /^(?:-[a-zE0]*[ef]|--expression|--file)$/;

/** A line that writes a file holds one of these. */
export const SIGNS_OF_WRITING = [...TYPES_TEXT, 'tee', ...EDITS_IN_PLACE];

/** The paths as they were typed. `previous` is the run that may be piped into it. */
export function filesWritten({ words: [path = '', ...args], outputs }: Run, previous?: Run): string[] {
  const program = programOf(path);
  if (TYPES_TEXT.includes(program)) return outputs;
  if (program === 'tee')
    return !previous || previous.decides || TYPES_TEXT.includes(programOf(previous.words[0] ?? ''))
      ? args.filter((arg) => !arg.startsWith('-'))
      : [];
  if (!EDITS_IN_PLACE.includes(program) || !args.some((arg) => IN_PLACE.test(arg))) return [];
  const operands = args.filter((arg, at) => /^[^-]/.test(arg) && !GIVES_SCRIPT.test(args[at - 1] ?? ''));
  return args.some((arg) => GIVES_SCRIPT.test(arg)) ? operands : operands.slice(1);
}
