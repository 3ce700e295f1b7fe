// The commands that take lessons to another machine, and bring them from one.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { type Exported, exportCatalog } from '../lessons/share/catalog/export.js';
import { type QueuedCatalog, queueCatalog } from '../lessons/share/catalog/queue.js';
import { resolveSource } from '../lessons/share/discover/address.js';
import { type Imported, importExtractor } from '../lessons/share/import/import.js';
import { isCatalog } from '../lessons/share/import/source.js';
import { plural } from '../text/cut.js';
import { addAnswering, answer } from './answer.js';
import { type Flags, JSON_FLAG } from './flags.js';
import { abortOnSignals } from './signals.js';

export function addCommands(program: Command): void {
  program
    .command('import')
    .description(
      "Queue what is new or changed in a catalog, or bring over skill-extractor's state. The source is only read.",
    )
    .argument('[source]', "a catalog's folder, git URL or owner/repo; by default ~/.claude/skill-extractor")
    .option('--config <file>', "skill-extractor's config.json, if it is not found")
    .addOption(JSON_FLAG)
    .action(importFrom);
  addAnswering(
    program,
    'export',
    'Commit the approved lessons to a catalog, without evidence or local paths. Nothing is pushed.',
    {
      options: [new Option('--private', 'take in the private lessons too')],
      work: (store, workspace, folder: string, flags: { private?: boolean }) =>
        exportCatalog(store, workspace, folder, { withPrivate: flags.private }),
      describe: describeExport,
    },
  ).argument('<folder>', 'made a git repository, unless it is in one');
}

function importFrom(source: string | undefined, flags: Flags & { config?: string }): Promise<void> {
  if (source === undefined || !isCatalog(source)) {
    const from = { folder: source, config: flags.config };
    return answer(flags, {
      work: (store, workspace) => importExtractor(store, workspace, from),
      describe: describeState,
    });
  }
  const options = { cwd: process.cwd(), signal: abortOnSignals() };
  const place = existsSync(source) ? resolve(source) : source;
  return answer(flags, {
    work: (store, workspace) => queueCatalog(store, workspace, resolveSource(place, options.cwd, workspace), options),
    describe: describeCatalog,
  });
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

function describeExport({ path, lessons, removed, skipped, commit }: Exported): string {
  return [
    `Exported ${plural(lessons.length, 'lesson')} to ${path}. ${commit ? `Committed as ${commit.slice(0, 7)}.` : 'Nothing had changed.'}`,
    ...removed.map((name) => `Took out ${name}, which you no longer share.`),
    ...skipped.map(({ name, reason }) => `Skipped ${name}: ${reason}`),
    ...(commit ? ['Next: push it, and run "skillmine import URL" on the other machine.'] : []),
  ].join('\n');
}
