// Codex takes "ask" for a failed hook, and runs the tool. Its event after a tool has no exit status, which only the
// transcript holds.
import type { FinishedCall, HookDialect, HookEvent } from '../../src/model/hook.js';
import { asList, asObject, asString, parseJson } from '../../src/model/json.js';
import { readTail } from '../../src/system/tail.js';
import { commonDialect } from '../hook.js';

/** How much of the transcript's end to search. The small size is tried first, and is usually enough. */
const TAIL_BYTES = [64 * 1024, 8 * 1024 * 1024];
/** Codex writes its transcript from another thread, so the record may be a moment behind the hook. */
const WAITS_MS = [0, 0, 20, 60, 200];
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
    return { ...event, tool: { ...event.tool, hasFailed } };
  },
  unreported,
};

/** A status that cannot be found counts as a pass. */
function findFailure(transcript: string, id: string, command: string): boolean {
  let lines: string[] = [];
  for (const [attempt, wait] of WAITS_MS.entries()) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    lines = linesOf(transcript, TAIL_BYTES[Math.min(attempt, 1)] as number);
    const own = id ? lines.filter((line) => line.includes(JSON.stringify(id))) : [];
    const failed = own.map(failureIn).findLast((each) => each !== undefined);
    if (failed !== undefined) return failed;
    if (lines.length === 0) return false;
  }
  return lines.flatMap(commandIn).findLast((call) => call.command === command)?.failed ?? false;
}

/** A command that outlasts its call, and that the model does not poll, ends with no event. */
function unreported({ transcript }: HookEvent): FinishedCall[] {
  const lines = linesOf(transcript, TAIL_BYTES[1] as number);
  return lines.slice(lines.findLastIndex((line) => line.includes('"type":"FileChange"')) + 1).flatMap(commandIn);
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
  const cwd = asString(item.cwd).replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, '');
  return [
    {
      cwd: cwd.replace(/(?:%[\da-f]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll('%', ''), 'hex').toString()),
      command: asString(asList(item.command).at(-1)),
      failed: item.exit_code !== 0,
    },
  ];
}

function linesOf(transcript: string, bytes: number): string[] {
  return readTail(transcript, bytes).toString().split('\n').filter(Boolean);
}
