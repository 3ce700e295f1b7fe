// One ranked list from the user's own skills, the team's catalogs and the registry. It runs only when asked.

import { SkillmineError, UsageError } from '../../../core/errors.js';
import { asObject, asString } from '../../../core/json.js';
import type { Workspace } from '../../../core/workspace.js';
import { lessonName } from '../../../mine/score/name.js';
import { remoteId } from '../../../read/project/repository.js';
import { withStore } from '../../../store/open.js';
import { excerpt } from '../../../text/cut.js';
import { createRedactor } from '../../../text/redact/redact.js';
import { addressOf } from './address.js';
import { type Match, type Offers, relevanceOf, TIERS } from './match.js';
import { searchNearby } from './nearby.js';
import { searchRegistry } from './registry.js';
import { type FetchLimits, skillsIn, withSnapshot } from './repository.js';

const MAX_QUERY_CHARS = 200;
const DESCRIPTION_CHARS = 300;
/** So that many skills of the user's own do not crowd out what they came to find. */
const MAX_PER_TIER = 15;

interface SearchOptions extends FetchLimits {
  cwd: string;
  /** Searched in place of the configured catalogs and the registry. */
  catalogs?: string[] | undefined;
}

interface Found {
  /** False if there were places to ask, and none answered. */
  ok: boolean;
  queries: string[];
  results: Match[];
  problems: string[];
}

export async function searchSkills(workspace: Workspace, asked: string[], options: SearchOptions): Promise<Found> {
  const queries = asked.map((query) => checkQuery(query, workspace));
  const { config, paths } = workspace;
  const registry = options.catalogs ? null : config.registry_url;
  const base = options.catalogs ? options.cwd : paths.home;
  const answers = await Promise.all(
    [
      ...(options.catalogs ?? config.catalogs).map((source) => askCatalog(workspace, source, base, queries, options)),
      ...(registry ? queries.map((query) => searchRegistry(registry, query, options)) : []),
    ].map((answer) => answer.catch(asFailure)),
  );
  const { matches, fetched } = await withStore(workspace, (store) =>
    searchNearby(store, workspace, queries, options.cwd),
  );

  // A skill that was fetched before is listed once, with its standing here.
  const offered = new Map<string, Match>();
  for (const match of answers.flatMap((answer) => answer.matches)) {
    const place = remoteId(addressOf(match.add?.source ?? '', base, workspace).url);
    const name = lessonName(match.name, '');
    const known = fetched.find(({ url, key }) => remoteId(url) === place && key === name);
    if (!offered.has(`${place} ${name}`)) offered.set(`${place} ${name}`, known?.match ?? match);
  }
  const ranked = [...new Set([...matches, ...offered.values()])].sort(
    (a, b) => b.relevance - a.relevance || (b.installs ?? 0) - (a.installs ?? 0),
  );
  const best = TIERS.flatMap((tier) => ranked.filter((match) => match.tier === tier).slice(0, MAX_PER_TIER));
  return {
    ok: answers.length === 0 || answers.some(({ failed }) => !failed),
    queries,
    results: best.map((match) => ({ ...match, description: excerpt(match.description, DESCRIPTION_CHARS) })),
    problems: [...new Set(answers.flatMap(({ problem }) => problem ?? []))],
  };
}

function checkQuery(text: string, { config }: Workspace): string {
  const query = text.trim();
  if (query === '' || query.length > MAX_QUERY_CHARS)
    throw new UsageError(`A search takes 1 to ${MAX_QUERY_CHARS} characters.`);
  if (createRedactor(config)(query) !== query)
    throw new UsageError('The search holds a secret, or matches "redact_patterns", so it was not sent.');
  return query;
}

/** The catalog is fetched and searched here, so its host never sees the query. */
async function askCatalog(
  workspace: Workspace,
  source: string,
  base: string,
  queries: string[],
  limits: FetchLimits,
): Promise<Offers> {
  const address = addressOf(source, base, workspace);
  return withSnapshot(workspace.host, address, limits, async (snapshot) => {
    const matches = (await skillsIn(snapshot)).map(({ name, fields }): Match => {
      const description = asString(fields.description);
      return {
        tier: 'hinted',
        name,
        description,
        note: `in the catalog ${address.shown}`,
        relevance: relevanceOf(queries, name, `${description}\n${asString(asObject(fields.metadata).tags)}`),
        add: { source: address.shown, skill: name, commit: snapshot.commit },
      };
    });
    return { matches: matches.filter(({ relevance, description }) => relevance > 0 && description !== '') };
  });
}

/** One place that fails does not hide what the others have. */
function asFailure(error: unknown): Offers {
  if (!(error instanceof SkillmineError)) throw error;
  return { matches: [], problem: error.message, failed: true };
}
