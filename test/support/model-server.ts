import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A server on loopback. `answer` takes a request's body and returns the reply's, or an HTTP status to fail with. */
export async function startServer(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ path: request.url, body });
    const reply = await answer(body);
    if (typeof reply === 'number') response.writeHead(reply).end('{"error":{"message":"out of order"}}');
    else response.end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
