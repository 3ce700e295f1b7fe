import { parseSettings } from '../config/jsonc.js';
import { messageOf, UsageError } from '../core/errors.js';
import { captureDraft } from '../lessons/capture/capture.js';
import { type Flags, JSON_FLAG } from './answer.js';
import { print, printJson, wantsJson, warn } from './output.js';
import { createProgram, runProgram } from './program.js';
import { openWorkspace } from './workspace.js';

const MAX_DRAFT_BYTES = 256 * 1024;
const EXPECTED = 'Pipe in one JSON object with name, description, body and evidence (a list of quotes).';

export async function run(args: string[]): Promise<void> {
  const program = createProgram('capture', `Verify a draft against a session, and queue it. ${EXPECTED}`)
    .option('--session <session>', "an id, its start, or a transcript's path; by default the current session")
    .option(...JSON_FLAG)
    .action(async (flags: Flags & { session?: string }) => {
      const workspace = openWorkspace();
      const done = await captureDraft(workspace, await readDraft(), { session: flags.session, cwd: process.cwd() });
      if (wantsJson(flags)) printJson(done);
      else if (done.ok) print(done.message);
      if (done.ok) return;
      warn(done.message);
      process.exitCode = 1;
    });
  await runProgram(program, args);
}

async function readDraft(): Promise<unknown> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin.isTTY ? [] : process.stdin) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_DRAFT_BYTES) throw new UsageError(`A draft may have ${MAX_DRAFT_BYTES >> 10} KiB at most.`);
  }
  if (bytes.toString().trim() === '') throw new UsageError(`There is no draft on stdin. ${EXPECTED}`);
  try {
    return parseSettings(bytes);
  } catch (error) {
    throw new UsageError(`The draft cannot be read: ${messageOf(error)} ${EXPECTED}`, { cause: error });
  }
}
