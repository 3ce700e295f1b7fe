// The commands with which an agent records a lesson from its own session.

import type { Command } from 'commander';
import { parseSettings } from '../config/jsonc.js';
import { messageOf, UsageError } from '../core/errors.js';
import { captureDraft } from '../lessons/capture/capture.js';
import { VIEW_CHARS, type ViewOptions, viewSession } from '../lessons/capture/view.js';
import { type Flags, JSON_FLAG, parseCount, wholeNumber } from './flags.js';
import { print, printJson, wantsJson, warn } from './output.js';
import { openWorkspace } from './workspace.js';

const SESSION = "an id, its start, or a transcript's path; by default the current session";
const MAX_DRAFT_BYTES = 256 * 1024;
const EXPECTED = 'Pipe in one JSON object with name, description, body and evidence (a list of quotes).';

export function addCommands(program: Command): void {
  const { usual, least, most } = VIEW_CHARS;
  program
    .command('capture')
    .description(`Verify a draft against a session, and queue it. ${EXPECTED}`)
    .option('--session <session>', SESSION)
    .addOption(JSON_FLAG)
    .action(capture);
  program
    .command('transcript')
    .description('Print the end of a session, redacted, in numbered entries.')
    .argument('[session]', SESSION)
    .option('--before <number>', 'only entries before this one', parseCount)
    .option('--entry <number>', 'only this entry, at length', parseCount)
    .option('--search <text>', 'only entries that hold this text, in any case')
    .option('--max-chars <number>', `the most to print; ${usual} unless given`, wholeNumber(least, most))
    .action(async (session: string | undefined, flags: Omit<ViewOptions, 'cwd'>) =>
      print(await viewSession(openWorkspace(), { ...flags, session, cwd: process.cwd() })),
    );
}

async function capture(flags: Flags & { session?: string }): Promise<void> {
  const done = await captureDraft(openWorkspace(), await readDraft(), { session: flags.session, cwd: process.cwd() });
  if (wantsJson(flags)) printJson(done);
  else if (done.ok) print(done.message);
  if (done.ok) return;
  warn(done.message);
  process.exitCode = 1;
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
