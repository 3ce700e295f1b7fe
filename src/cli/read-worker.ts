// A thread that reads whole files for pass/read/ahead.ts. It is here because it needs the adapters.
import { setFlagsFromString } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { agents } from '../../adapters/index.js';
import { createReadContext, readTranscript } from '../read/tail/reader.js';
import type { ReadJob, ReadReply } from '../run/pass/read/ahead.js';

// Each thread optimises the same code anew, on cores that are busy reading. Optimising only the hottest
// functions, and inlining none, saves more compile time than the slower code costs.
setFlagsFromString('--no-turbo-inlining');
// Later versions of V8 have no such flag, and complain of it.
if (process.versions.v8.startsWith('11.')) setFlagsFromString('--interrupt-budget=400000');

const context = createReadContext(workerData);

parentPort?.on('message', ({ file, cursor }: ReadJob) => {
  let reply: ReadReply = null;
  try {
    const source = agents.find(({ name }) => name === file.agent)?.source;
    if (source) reply = [...readTranscript(file, cursor, source, context)];
  } catch {
    // The main thread reads the file again, and reports what is wrong with it.
    reply = null;
  }
  parentPort?.postMessage(JSON.stringify(reply));
});
