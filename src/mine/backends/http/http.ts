import { once } from 'node:events';
import { connect } from 'node:net';
import { codeOf, messageOf, SkillmineError } from '../../../core/errors.js';
import { parseJson, valueAt } from '../../../core/json.js';
import type { BackendOptions, Client, Failure, ModelRequest, ModelResult } from '../backend.js';
import { describeCutOff, describeInterruption, explainNotice, NOTHING_SPENT } from '../failure.js';
import { numberAt, readTokens, textAt } from '../json.js';
import { findClaudeRates, listModels, priceTokens, type Rates, UNKNOWN_RATES } from '../models.js';
import { createAnthropicDialect, createOpenAiDialect, type Dialect, type Feature, findRefused } from './dialects.js';
import {
  createPost,
  type Endpoints,
  findEndpoints,
  type HttpReply,
  isLoopback,
  isUnbilled,
  type Llm,
  lacksApi,
  readKey,
} from './endpoint.js';
import { boundSchema, hasSmallContext } from './local.js';

/** Anthropic's API has no default of its own. */
const ANTHROPIC_MODEL = 'claude-sonnet-5';
/** Local servers default to about 0.8, at which a small model garbles its quotes. */
const SMALL_MODEL_TEMPERATURE = 0.2;
const CONNECT_TIMEOUT_MS = 5000;
const CONTEXT_REMEDY =
  ' Set llm.context_tokens to the context that the server runs with, so that prompt and reply fit it.';
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(NET|HOST)UNREACH|EPROTO)$|CERT|SSL|SIGNATURE/;

const ADDRESS_REMEDY = 'Check llm.base_url and llm.provider.';
const LOGIN_REMEDY = 'Check the key that llm.api_key_env or llm.access_token_file names.';

export function createHttpBackend(options: BackendOptions): Client {
  try {
    const { llm } = options.config;
    if (!llm) throw new SkillmineError('The http backend has no server. Set "llm" in config.json.');
    return createClient(llm, findEndpoints(llm), options);
  } catch (error) {
    return {
      name: 'http',
      destination: 'nowhere, until "llm" is set correctly',
      models: listModels(options.config),
      price: () => 0,
      check: () => Promise.reject(error),
      complete: () => Promise.reject(error),
    };
  }
}

function createClient(llm: Llm, endpoints: Endpoints, { config, env }: BackendOptions): Client {
  const [url] = endpoints;
  const post = createPost(endpoints);
  const refusedBy = new Map<string | null, Set<Feature>>();
  const isAnthropic = llm.provider === 'anthropic';
  const dialect = isAnthropic ? createAnthropicDialect(Boolean(llm.access_token_file)) : createOpenAiDialect(url);
  const isSmall = hasSmallContext(llm);
  // The rest of the URL may hold a secret.
  const from = `The server at ${url.origin}`;

  function findKey(): string | undefined {
    const key = readKey(llm, env);
    if (key || llm.base_url) return key;
    throw new SkillmineError(`${from} needs a key. Set llm.api_key_env or llm.access_token_file in config.json.`);
  }

  /** Asks again only when the server refused the request's form, before any model ran. Each retry drops a field. */
  async function send(request: ModelRequest, key: string | undefined, signal: AbortSignal): Promise<HttpReply> {
    const refused = refusedBy.get(request.model) ?? new Set();
    refusedBy.set(request.model, refused);
    const bounded = isSmall ? { ...request, schema: boundSchema(request.schema) } : request;
    for (;;) {
      const sent = new Set<Feature>();
      const takes = (feature: Feature): boolean => !refused.has(feature) && Boolean(sent.add(feature));
      const body = {
        ...dialect.body(bounded, takes),
        ...(isSmall && takes('temperature') && { temperature: SMALL_MODEL_TEMPERATURE }),
      };
      const reply = await post(dialect.headers(key), body, signal);
      const feature = [400, 422].includes(reply.status) && isUnbilled(reply) && findRefused(reply.body, sent);
      if (!feature) return reply;
      refused.add(feature);
    }
  }

  async function complete(request: ModelRequest): Promise<ModelResult> {
    const key = findKey();
    const deadline = AbortSignal.timeout(Math.ceil(config.mine_timeout_sec * 1000));
    const signal = request.signal ? AbortSignal.any([request.signal, deadline]) : deadline;
    try {
      const result = readReply(await send(request, key, signal), dialect, from);
      // Servers repeat the key that they refuse.
      if (!result.ok && key) result.failure.message = result.failure.message.replaceAll(key, '[key]');
      if (!result.ok && isLoopback(url) && /context|output limit/.test(result.failure.message))
        result.failure.message += CONTEXT_REMEDY;
      return result;
    } catch (error) {
      if (signal.aborted) {
        const kind = deadline.aborted ? 'timeout' : 'aborted';
        return { ok: false, failure: describeInterruption(from, kind, config.mine_timeout_sec) };
      }
      const code = codeOf(error);
      const failure: Failure = { kind: code ? 'unreachable' : 'other', message: describeUnreachable(from, error) };
      return { ok: false, failure, ...(NEVER_CONNECTED.test(code) && NOTHING_SPENT) };
    }
  }

  return {
    name: 'http',
    destination: isLoopback(url) ? `a server on this machine (${url.origin})` : url.origin,
    models: listModels(config, isAnthropic ? ANTHROPIC_MODEL : null),
    price: (tokens, model) => priceTokens(tokens, findRates(llm, url, model)),
    check() {
      findKey();
      return checkConnection(url, from);
    },
    complete,
  };
}

function findRates(llm: Llm, url: URL, model: string | null): Rates {
  const listed = /claude/i.test(model ?? '') ? findClaudeRates(model) : UNKNOWN_RATES;
  const assumed = isLoopback(url) ? { input: 0, output: 0 } : listed;
  return {
    input: llm.usd_per_million_input_tokens ?? assumed.input,
    output: llm.usd_per_million_output_tokens ?? assumed.output,
  };
}

/** Opens a connection and sends nothing. */
async function checkConnection(url: URL, from: string): Promise<void> {
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  const socket = connect({ host: url.hostname.replace(/^\[|\]$/g, ''), port, timeout: CONNECT_TIMEOUT_MS });
  socket.on('timeout', () => socket.destroy(new Error('the connection timed out')));
  try {
    await once(socket, 'connect');
  } catch (error) {
    throw new SkillmineError(describeUnreachable(from, error));
  } finally {
    socket.destroy();
  }
}

function describeUnreachable(from: string, error: unknown): string {
  // A host with several addresses gives an error with no message.
  return `${from} failed: ${messageOf(error).trim() || codeOf(error)}. Check that it is running, and that llm.base_url is right.`;
}

function readReply(reply: HttpReply, dialect: Dialect, from: string): ModelResult {
  const body = parseJson(reply.body);
  const tokens = readTokens(body);
  // Some local servers report zeros for work that they did.
  const usage = tokens && tokens.input > 0 ? { tokens } : undefined;
  const fail = (failure: Failure): ModelResult => ({ ok: false, failure, ...usage });

  // Gateways send 200 first, and then an error in the body.
  if (reply.status >= 300 || valueAt(body, 'error') || valueAt(body, 'choices.0.error')) {
    return { ...(isUnbilled(reply) && !usage && NOTHING_SPENT), ...fail(explainError(reply, body, from)) };
  }
  if (!valueAt(body, 'choices') && !valueAt(body, 'content')) {
    return fail({ kind: 'setup', message: `${from} did not answer as a model API does. ${ADDRESS_REMEDY}` });
  }
  const { text, isCutOff, refusal } = dialect.read(body);
  if (isCutOff) return fail(describeCutOff(from));
  if (text.trim() && !refusal) return { ok: true, text, ...usage };
  const reason = refusal ? `declined to answer (${refusal})` : 'gave an empty reply';
  return fail({ kind: 'other', message: `${from} ${reason}. If this lasts, choose another model.` });
}

function explainError(reply: HttpReply, body: unknown, from: string): Failure {
  const error = valueAt(body, 'error') ?? valueAt(body, 'choices.0.error') ?? valueAt(body, '0.error') ?? body;
  const text = typeof error === 'string' ? error : (textAt(error, 'message') ?? reply.body);
  const status = reply.status >= 300 ? reply.status : numberAt(error, 'code');
  if (reply.status >= 300 && reply.status < 400) {
    const message = `${from} answered with a redirect (${status}), which is never followed. Set llm.base_url to the final address.`;
    return { kind: 'setup', message };
  }
  if (lacksApi(reply)) return { kind: 'setup', message: `${from} has no such API (${status}). ${ADDRESS_REMEDY}` };
  return explainNotice({
    from,
    text: status ? `${text.trim()} (HTTP ${status})` : text,
    // OpenRouter tells a flagged input by the names of its metadata.
    codes: [textAt(error, 'type'), textAt(error, 'code'), ...Object.keys(valueAt(error, 'metadata') ?? {})].join(' '),
    status,
    resetsAt: readRetryAfter(reply, Date.now()),
    loginRemedy: LOGIN_REMEDY,
  });
}

/** Milliseconds in a header of their own, or else seconds or a date. */
function readRetryAfter({ headers }: HttpReply, now: number): number | undefined {
  const ms = Number(headers['retry-after-ms']);
  if (ms > 0) return now + ms;
  const header = headers['retry-after'];
  if (!header) return undefined;
  const time = /^\d+(\.\d+)?$/.test(header) ? now + Number(header) * 1000 : Date.parse(header);
  return Number.isFinite(time) ? time : undefined;
}
