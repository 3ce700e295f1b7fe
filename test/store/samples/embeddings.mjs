// A worker thread that plays an embeddings endpoint on loopback. Only equal texts get vectors that are close.

import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { parentPort } from 'node:worker_threads';

const vectorOf = (text) => [...createHash('sha256').update(text).digest()].map((byte) => byte - 128);

const server = createServer(async (request, response) => {
  const { input } = await json(request);
  response.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: vectorOf(text) })) }));
});
server.listen(0, '127.0.0.1', () => parentPort.postMessage(`http://127.0.0.1:${server.address().port}/v1`));
