// Reaches the user's server: its address, its key, and one request.

import { readFileSync } from 'node:fs';
import { type IncomingHttpHeaders, type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import { codeOf, SkillmineError } from '../../../core/errors.js';
import type { Env } from '../../../core/host.js';
import { parseJson } from '../../../core/json.js';
import type { BackendOptions } from '../backend.js';

export type Llm = NonNullable<BackendOptions['config']['llm']>;

export type Endpoints = [URL] | [URL, URL];

const PROVIDERS = {
  openai: { base: 'https://api.openai.com', path: '/chat/completions' },
  anthropic: { base: 'https://api.anthropic.com', path: '/messages' },
};

const MAX_BODY_BYTES = 8 * 1024 * 1024;

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

type Post = (headers: Record<string, string>, payload: object, signal: AbortSignal) => Promise<HttpReply>;

/**
 * The addresses that `base_url` may mean, the likelier first. It may end in a slash, `/v1` or the endpoint's own path.
 * Anthropic's clients add /v1 to any base. OpenAI's add none, but people leave it out, as in https://host/api.
 */
export function findEndpoints(llm: Llm, path: string = PROVIDERS[llm.provider].path): Endpoints {
  const url = URL.parse(llm.base_url ?? PROVIDERS[llm.provider].base);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new SkillmineError('llm.base_url must start with http:// or https://, as in http://localhost:11434/v1.');
  }
  const given = url.pathname.replace(/\/+$/, '');
  const at = (pathname: string): URL => Object.assign(new URL(url), { pathname });
  if (given.endsWith(path)) return [at(given)];
  const [plain, versioned] = [at(given + path), at(`${given}/v1${path}`)];
  if (llm.provider === 'anthropic' || given === '') return [given.endsWith('/v1') ? plain : versioned];
  return /\/v\d|\/openai\/deployments\//.test(given) ? [plain] : [plain, versioned];
}

export function isLoopback(url: URL): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(url.hostname);
}

/** Read for each call, since tokens are rotated. No variable is tried unless the config names it. */
export function readKey(llm: Llm, env: Env): string | undefined {
  const { access_token_file: file } = llm;
  if (file) return checkKey(readTokenFile(file), `The file ${file}`);
  if (!llm.api_key_env) return undefined;
  // People paste the key itself here, so only what looks like a variable's name is repeated.
  const name = /^[A-Z_][A-Z\d_]*$/.test(llm.api_key_env) ? llm.api_key_env : 'that llm.api_key_env names';
  const key = env[llm.api_key_env];
  if (key) return checkKey(key, `The variable ${name}`);
  throw new SkillmineError(
    `The variable ${name} is not set. Set it, or use llm.access_token_file: a service does not see your shell's variables.`,
  );
}

function readTokenFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new SkillmineError(
      `llm.access_token_file cannot be read (${codeOf(error)}). Give the full path of a file that holds the key.`,
    );
  }
}

function checkKey(text: string, source: string): string {
  const key = text.trim();
  if (/^[!-~]+$/.test(key)) return key;
  throw new SkillmineError(`${source} must hold the key alone, on one line, in UTF-8.`);
}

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
  return {
    status: response.statusCode ?? 0,
    headers: response.headers,
    body: await readReplyBody(response, MAX_BODY_BYTES),
  };
}

/** Throws as soon as there is more than `maxBytes`. */
export async function readReplyBody(body: AsyncIterable<Uint8Array>, maxBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new Error(`its reply is over ${maxBytes >> 20} MiB`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
