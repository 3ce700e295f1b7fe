// Codex takes "ask" for a failed hook, and runs the tool. Its event after a tool has no exit status, which only the
// transcript holds.

import type { FinishedCall, HookDialect, HookEvent } from '../../src/core/hook.js';
import { asList, asObject, asString, parseJson } from '../../src/core/json.js';
import { linesFromEnd } from '../../src/core/system/tail.js';
import { commonDialect, TAIL_BYTES } from '../hook.js';
import { folderOfItem } from './tools.js';

/** Codex writes its transcript from another thread, so the record may be a moment behind the hook. */
const WAITS_MS = [0, 20, 60, 200];
const EXIT_CODE = /(?:Process exited with code|Exit code:) (-?\d+)/;

export const codexDialect: HookDialect = {
  ...commonDialect,
  canAsk: () => false,
  read(input, env) {
    const event = commonDialect.read(input, env);
    if (!event?.tool) return event;
    const { id, command } = event.tool;
    let failed: boolean | undefined;
    const ofPatch = (): boolean => /^Exit code: [1-9]/.test(asString(input.tool_response));
    const hasFailed = (): boolean => (failed ??= command ? findFailure(event.transcript, id, command) : ofPatch());
    event.tool.hasFailed = hasFailed;
    if (event.result) event.result.hasFailed = hasFailed;
    return event;
  },
  unreported,
};

/** A status that cannot be found counts as a pass. */
function findFailure(transcript: string, id: string, command: string): boolean {
  const quotedId = JSON.stringify(id);
  for (const wait of WAITS_MS) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    const failed = findLatest(transcript, (line) => (id && line.includes(quotedId) ? failureIn(line) : undefined));
    if (failed !== undefined) return failed;
    // With no transcript, there is nothing to wait for.
    if (!findLatest(transcript, () => true)) return false;
  }
  return findLatest(transcript, (line) => commandIn(line).find((call) => call.command === command)?.failed) ?? false;
}

function findLatest(transcript: string, read: (line: string) => boolean | undefined): boolean | undefined {
  for (const line of linesFromEnd(transcript, TAIL_BYTES)) {
    const found = read(line);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** A command that outlasts its call, and that the model does not poll, ends with no event. */
function unreported({ transcript }: HookEvent): FinishedCall[] {
  const calls: FinishedCall[] = [];
  for (const line of linesFromEnd(transcript, TAIL_BYTES)) {
    if (line.includes('"type":"FileChange"')) break;
    calls.push(...commandIn(line));
  }
  return calls.reverse();
}

function failureIn(line: string): boolean | undefined {
  const { type, output, exit_code: code } = asObject(asObject(parseJson(line)).payload);
  const header = type === 'function_call_output' ? asString(output).split('\nOutput:', 1)[0] : '';
  const status = EXIT_CODE.exec(header ?? '')?.[1] ?? code;
  return status === undefined ? commandIn(line)[0]?.failed : Number(status) !== 0;
}

function commandIn(line: string): FinishedCall[] {
  if (!line.includes('"CommandExecution"')) return [];
  const item = asObject(asObject(asObject(parseJson(line)).payload).item);
  if (item.type !== 'CommandExecution') return [];
  const command = asString(asList(item.command).at(-1));
  return [{ id: asString(item.id), cwd: folderOfItem(item), command, failed: item.exit_code !== 0 }];
}
