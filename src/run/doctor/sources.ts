// Checks what is read, and what is kept out.

import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { findSources, findUnread } from '../../agents/sources.js';
import { groupBy } from '../../core/group.js';
import type { Workspace } from '../../core/workspace.js';
import { UNCLEAR_OPENING } from '../../read/project/exclusions.js';
import { exclusionsOf } from '../../read/project/known.js';
import type { TranscriptFile } from '../../read/tail/cursor.js';
import { listTranscripts } from '../../read/tail/discover.js';
import { countSource } from '../../store/cursors.js';
import { withStore } from '../../store/open.js';
import { listWorkplaces } from '../../store/projects.js';
import { rehearse, withCopy } from '../../store/rehearsal.js';
import { plural } from '../../text/cut.js';
import { readFiles } from '../pass/read/files.js';
import { readSources } from '../pass/read/read.js';
import { type Diagnosis, fault, ok, warning } from './check.js';

/** A change in an agent's format shows first in its newest transcripts, so those are judged by themselves. */
const SAMPLED_FILES = 8;
const MAX_SAMPLED_BYTES = 32 << 20;
const DRIFT_REMEDY = 'The agent’s format may have changed. Upgrade skillmine, then run "skillmine --full".';
const NAMED_FOLDERS = [
  ['jsonl_dir', 'jsonl_dirs'],
  ['claude_code', 'claude_dirs'],
  ['codex', 'codex_dirs'],
] as const;

export async function checkSources(workspace: Workspace): Promise<Diagnosis[]> {
  const { config, paths } = workspace;
  const sources = findSources(workspace);
  const { files, problems } = listTranscripts(sources, paths.home);
  const checks = problems.map((problem) =>
    fault('sources', problem, 'Until that is mended, this history is not mined.'),
  );
  for (const [source, key] of NAMED_FOLDERS) {
    for (const folder of config[key].filter((each) => !existsSync(each)))
      checks.push(warning(`source ${source}`, `${folder} does not exist.`, `Check its spelling in "${key}".`));
  }
  for (const source of sources) {
    const { adapter, roots } = source;
    const name = `source ${adapter.name}`;
    for (const folder of findUnread(workspace, source)) {
      const remedy = `To have them read, add that folder to "${adapter.homes?.name}_dirs" in the config.`;
      checks.push(warning(name, `${folder} holds transcripts that are not read.`, remedy));
    }
    const own = files.filter((file) => file.agent === adapter.name);
    const named = (adapter.name === 'jsonl_dir' && roots.some(existsSync)) || config.sources !== 'auto';
    if (own.length > 0) checks.push(await checkYield(adapter.name, own, workspace));
    else if (named)
      checks.push(warning(name, `No transcripts are in ${roots.join(', ')}.`, 'Check that this is the right folder.'));
  }
  if (files.length > 0) return checks;
  const where = `No transcripts were found in ${sources.flatMap(({ roots }) => roots).join(', ')}.`;
  const remedy = 'Use an agent first, or set CLAUDE_CONFIG_DIR, CODEX_HOME or "jsonl_dirs".';
  return [...checks, warning('sources', where, remedy)];
}

async function checkYield(agent: string, files: TranscriptFile[], workspace: Workspace): Promise<Diagnosis> {
  const name = `source ${agent}`;
  const sample = files
    .filter(({ size }) => size > 0 && (size <= MAX_SAMPLED_BYTES || files.length === 1))
    .sort((a, b) => b.modified - a.modified)
    .slice(0, SAMPLED_FILES);
  const { tasks, problems } = await rehearse(workspace, (trial) =>
    withStore(trial, async (store) => ({
      problems: await readFiles(store, trial, sample, {}),
      ...countSource(store, agent),
    })),
  );
  if (problems[0]) return fault(name, problems[0], 'Check the file’s permissions, and that skillmine is up to date.');
  if (tasks > 0 || sample.length === 0) return ok(name, plural(files.length, 'transcript'));

  const detail = `The newest ${sample.length} of ${plural(files.length, 'transcript')} gave no tasks.`;
  const { scope, exclude_projects: excluded } = workspace.config;
  if (scope === 'all' && excluded.length === 0) return fault(name, detail, DRIFT_REMEDY);
  const remedy = `That is as it should be if "scope" or "exclude_projects" keeps them out. If not: ${DRIFT_REMEDY}`;
  return warning(name, detail, remedy);
}

/** How many sessions each entry of `exclude_projects` keeps out. It reads what is new into a copy of the state. */
export async function checkExclusions(workspace: Workspace): Promise<Diagnosis[]> {
  const { exclude_projects: entries, scope } = workspace.config;
  if (entries.length === 0 && scope === 'all') return [];
  return withCopy(workspace, async (store, copy) => {
    const { problems } = await readSources(store, copy, { readOnly: true });
    const exclusions = exclusionsOf(copy);
    const folders = groupBy(listWorkplaces(store), ({ id, path, file }) =>
      JSON.stringify({ id, path: path || dirname(file) }),
    );
    const matched = [...folders].map(([folder, places]) => ({ by: exclusions.entriesFor(JSON.parse(folder)), places }));
    const counts = entries.map((entry) => {
      const places = matched.flatMap(({ by, places }) => (by.includes(entry) ? places : []));
      const { size } = new Set(places.map(({ session }) => session));
      if (size > 0) return ok('exclusion', `"${entry}" matches ${plural(size, 'session')}.`);
      const remedy = 'Compare its spelling with the folders of "skillmine projects --json".';
      return warning('exclusion', `"${entry}" matches no session.`, remedy);
    });
    const unclear = problems.filter((problem) => problem.startsWith(UNCLEAR_OPENING));
    return [...counts, ...unclear.map((problem) => fault('exclusion', problem, 'Then run "skillmine doctor" again.'))];
  });
}
