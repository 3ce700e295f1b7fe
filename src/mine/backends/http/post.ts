import { type IncomingHttpHeaders, type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import { parseJson } from '../../../core/json.js';
import type { Endpoints } from './endpoint.js';

const MAX_BODY_BYTES = 8 * 1024 * 1024;

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

type Post = (headers: Record<string, string>, payload: object, signal: AbortSignal) => Promise<HttpReply>;

/** Posts to the first address, and from the moment that it turns out to have no API, to the second. */
export function createPost([first, second]: Endpoints): Post {
  let url = first;
  return async (...request) => {
    const tried = url;
    const reply = await postJson(tried, ...request);
    if (!second || tried === second || !lacksApi(reply)) return reply;
    url = second;
    return postJson(second, ...request);
  };
}

/** Whether the server refused the request before a model ran. Groq answers 400 after a billed reply that broke the schema. */
export function isUnbilled({ status, body }: HttpReply): boolean {
  return status >= 300 && status < 500 && !body.includes('failed_generation');
}

/** No model can have run: the path is unknown, or a web page is there. */
export function lacksApi({ status, headers, body }: HttpReply): boolean {
  const isPage = /html/.test(headers['content-type'] ?? '') && parseJson(body) === undefined;
  const isUnknownModel = !isPage && /model(?!s\/)/i.test(body);
  return status === 405 || (status === 404 && !isUnknownModel) || (status === 200 && isPage);
}

/** Not `fetch`, which gives up after 300 s without headers: a local model can take longer. Follows no redirect. */
async function postJson(url: URL, ...[given, payload, signal]: Parameters<Post>): Promise<HttpReply> {
  const send = url.protocol === 'https:' ? requestHttps : requestHttp;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    // A connection of its own: a kept one may have been closed by the server since the last call.
    const options = { method: 'POST', headers: { ...given, 'content-type': 'application/json' }, agent: false, signal };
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
