import { type IncomingHttpHeaders, type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';

const MAX_BODY_BYTES = 8 * 1024 * 1024;

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Not `fetch`, which gives up after 300 s without headers: a local model can take longer. Follows no redirect. */
export async function postJson(
  url: URL,
  headers: Record<string, string>,
  payload: object,
  signal: AbortSignal,
): Promise<HttpReply> {
  const send = url.protocol === 'https:' ? requestHttps : requestHttp;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    // A connection of its own: a kept one may have been closed by the server since the last call.
    const options = {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      agent: false,
      signal,
    };
    // Half a surrogate pair, left by cutting text, makes servers refuse the whole body.
    const body = JSON.stringify(payload, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value));
    send(url, options, resolve).on('error', reject).end(body);
  });
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw new Error(`its reply is over ${MAX_BODY_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  const body = new TextDecoder().decode(Buffer.concat(chunks));
  return { status: response.statusCode ?? 0, headers: response.headers, body };
}
