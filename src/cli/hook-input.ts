import { constants, fstatSync, openSync, readSync } from 'node:fs';
import { codeOf, ifReadable } from '../core/errors.js';
import { isObject, type Json, parseJson } from '../core/json.js';

const MAX_INPUT_BYTES = 16 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;
const PATIENCE_MS = 1500;

/** The object on stdin, as soon as it is whole. Null if there is none, it is too large, or it does not come in time. */
export function readHookInput(): Json | null {
  const stdin = openWithoutBlocking();
  const deadline = Date.now() + PATIENCE_MS;
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const chunks: Buffer[] = [];
  let size = 0;
  const parse = (): Json | null => {
    const value = size > MAX_INPUT_BYTES ? null : parseJson(Buffer.concat(chunks).toString().trim());
    return isObject(value) ? value : null;
  };
  while (Date.now() < deadline) {
    const length = readAvailable(stdin, chunk);
    if (length === 0) break;
    size += length ?? 0;
    // Keep draining stdin past the limit, so that the agent's write does not fail.
    if (length === null || size > MAX_INPUT_BYTES) continue;
    chunks.push(Buffer.from(chunk.subarray(0, length)));
    const input = chunk.toString('latin1', Math.max(0, length - 4), length).includes('}') && parse();
    if (input) return input;
  }
  return parse();
}

/** Null, after a short wait, if nothing has come yet. */
function readAvailable(stdin: number, chunk: Buffer): number | null {
  try {
    return readSync(stdin, chunk);
  } catch (error) {
    if (codeOf(error) === 'EOF') return 0;
    if (codeOf(error) !== 'EAGAIN') throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    return null;
  }
}

/**
 * Stdin must be non-blocking for a read to time out. Wrapping it in a stream makes it so, but loading streams takes
 * 3 ms, and `process.stdin` a little more than a bare socket. On Linux, a pipe can be opened a second time instead.
 */
function openWithoutBlocking(): number {
  const stats = fstatSync(0);
  const reopens = stats.isFIFO() && process.platform === 'linux';
  const pipe = reopens
    ? ifReadable(() => openSync('/dev/stdin', constants.O_RDONLY | constants.O_NONBLOCK))
    : undefined;
  if (stats.isSocket()) new (process.getBuiltinModule('node:net').Socket)({ fd: 0, readable: false, writable: false });
  else if (pipe === undefined && !stats.isFile()) process.stdin.pause();
  return pipe ?? 0;
}
