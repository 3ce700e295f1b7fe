import { codeOf } from '../errors.js';

const BUSY = /^(?:EPERM|EBUSY|EACCES)$/;
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/** Renames, replaces or removes a file. Windows refuses that while a virus scanner or an indexer has the file open. */
export function whenFree<T>(change: () => T): T {
  for (const pause of PAUSES_MS) {
    try {
      return change();
    } catch (error) {
      if (!BUSY.test(codeOf(error))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  return change();
}
