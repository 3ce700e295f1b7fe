// The search of skills.sh, or of anything that answers as it does.

import { messageOf, SkillmineError } from '../../../core/errors.js';
import { asObject, asString, parseJson } from '../../../core/json.js';
import { readReplyBody } from '../../../mine/backends/http/endpoint.js';
import { plural } from '../../../text/cut.js';
import { isOwnerAndRepo, withoutCredentials } from './address.js';
import { type Match, type Offers, relevanceOf } from './match.js';
import type { FetchLimits } from './repository.js';

const TIMEOUT_MS = 10_000;
const MAX_REPLY_BYTES = 1 << 20;
const MAX_RESULTS = 20;
/** The name is printed in a command for the user to run. */
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N} ._:/-]{0,99}$/u;

/** The query is all that is sent. */
export async function searchRegistry(
  base: string,
  query: string,
  { timeoutMs = TIMEOUT_MS, signal }: FetchLimits,
): Promise<Offers> {
  const timeout = AbortSignal.timeout(timeoutMs);
  let entries: unknown;
  try {
    const reply = await request(base, query, signal ? AbortSignal.any([timeout, signal]) : timeout);
    entries = asObject(parseJson(reply)).skills;
    if (!Array.isArray(entries)) throw new Error('its reply is not JSON with a list of "skills"');
  } catch (error) {
    const reason = timeout.aborted
      ? `no answer within ${timeoutMs / 1000} s`
      : messageOf((error as Error).cause ?? error);
    throw new SkillmineError(withoutCredentials(`Cannot search the registry ${base}: ${reason}.`), { cause: error });
  }
  const matches = entries.map(asObject).flatMap((entry): Match[] => {
    const [name, source] = [asString(entry.name), asString(entry.source)];
    const installs = Number.isSafeInteger(entry.installs) ? Math.max(0, Number(entry.installs)) : 0;
    if (!PLAIN_NAME.test(name) || !isOwnerAndRepo(source)) return [];
    const note = `${source}, ${plural(installs, 'install')}`;
    const relevance = relevanceOf([query], name, source);
    return [{ tier: 'outside', name, description: '', note, relevance, add: { source, skill: name }, installs }];
  });
  const dropped = entries.length - matches.length;
  const problem = `Left out ${plural(dropped, 'result')} of the registry that named no skill in a GitHub repository.`;
  return { matches: matches.slice(0, MAX_RESULTS), ...(dropped > 0 && { problem }) };
}

async function request(base: string, query: string, signal: AbortSignal): Promise<string> {
  if (!/^https?:\/\//i.test(base)) throw new Error('"registry_url" must start with https:// or http://');
  const url = new URL(`${base.replace(/\/+$/, '')}/api/search`);
  url.search = new URLSearchParams({ q: query, limit: String(MAX_RESULTS) }).toString();
  const response = await fetch(url, { signal, headers: { accept: 'application/json' } });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`it answered with status ${response.status}`);
  }
  return response.body ? readReplyBody(response.body, MAX_REPLY_BYTES) : '';
}
