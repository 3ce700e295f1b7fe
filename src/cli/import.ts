import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type QueuedCatalog, queueCatalog } from '../lessons/share/catalog/queue.js';
import { resolveSource } from '../lessons/share/discover/address.js';
import { type Imported, importExtractor } from '../lessons/share/import/import.js';
import { isCatalog } from '../lessons/share/import/source.js';
import { plural } from '../text/cut.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { createProgram, runProgram } from './program.js';
import { abortOnSignals } from './signals.js';

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'import',
    "Queue what is new or changed in a catalog, or bring over skill-extractor's state. The source is only read.",
  )
    .argument('[source]', "a catalog's folder, git URL or owner/repo; by default ~/.claude/skill-extractor")
    .option('--config <file>', "skill-extractor's config.json, if it is not found")
    .option(...JSON_FLAG)
    .action(importFrom);
  await runProgram(program, args);
}

function importFrom(source: string | undefined, flags: Flags & { config?: string }): Promise<void> {
  if (source === undefined || !isCatalog(source)) {
    const from = { folder: source, config: flags.config };
    return answer(flags, (store, workspace) => importExtractor(store, workspace, from), describeState);
  }
  const options = { cwd: process.cwd(), signal: abortOnSignals() };
  const place = existsSync(source) ? resolve(source) : source;
  return answer(
    flags,
    (store, workspace) => queueCatalog(store, workspace, resolveSource(place, options.cwd, workspace), options),
    describeCatalog,
  );
}

function describeCatalog({ url, queued, unchanged, skipped, withdrawn }: QueuedCatalog): string {
  const rows = queued.map(({ id, name, form, project, updates, replaces_edit, risk }) => {
    const notes = [
      `${updates ? 'changed ' : ''}${form}${project ? ` for ${project.name}` : ''}`,
      replaces_edit && 'it would replace your edit: its preview has the diff',
      project?.folder === null && 'that project was not found here: install it with --project FOLDER',
      risk.length > 0 && `risk: ${risk.join(', ')}`,
    ];
    return `  ${id}  ${name} (${notes.filter(Boolean).join('; ')})`;
  });
  const same = unchanged.length > 0 ? `; ${unchanged.length} unchanged` : '';
  return [
    `Queued ${plural(queued.length, 'lesson')} from ${url}${same}.`,
    ...rows,
    ...skipped.map(({ name, reason }) => `Skipped ${name}: ${reason}`),
    ...withdrawn.map(({ id, name }) => `${name} has left the catalog. To drop it too: skillmine lessons archive ${id}`),
    ...(queued.length > 0 ? ['Next: "skillmine review". Nothing is installed until you approve it.'] : []),
  ].join('\n');
}

function describeState({ candidates, pending, decisions, lessons, config, dropped, notes }: Imported): string {
  return [
    `Imported ${plural(candidates, 'candidate')} (${pending} pending), ${plural(decisions, 'decision')} and ${plural(lessons, 'installed skill')}.`,
    ...(config.length > 0 ? [`Set in your config: ${config.join(', ')}.`] : []),
    ...dropped.map((what) => `Dropped ${what}.`),
    ...notes,
    ...(pending > 0 ? ['Next: "skillmine review".'] : []),
  ].join('\n');
}
