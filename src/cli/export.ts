import { type Exported, exportCatalog } from '../lessons/share/catalog/export.js';
import { plural } from '../text/cut.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { createProgram, runProgram } from './program.js';

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'export',
    'Commit the approved lessons to a catalog, without evidence or local paths. Nothing is pushed.',
  )
    .argument('<folder>', 'made a git repository, unless it is in one')
    .option('--private', 'take in the private lessons too')
    .option(...JSON_FLAG)
    .action((folder: string, flags: Flags & { private?: boolean }) =>
      answer(
        flags,
        (store, workspace) => exportCatalog(store, workspace, folder, { withPrivate: flags.private }),
        describe,
      ),
    );
  await runProgram(program, args);
}

function describe({ path, lessons, removed, skipped, commit }: Exported): string {
  return [
    `Exported ${plural(lessons.length, 'lesson')} to ${path}. ${commit ? `Committed as ${commit.slice(0, 7)}.` : 'Nothing had changed.'}`,
    ...removed.map((name) => `Took out ${name}, which you no longer share.`),
    ...skipped.map(({ name, reason }) => `Skipped ${name}: ${reason}`),
    ...(commit ? ['Next: push it, and run "skillmine import URL" on the other machine.'] : []),
  ].join('\n');
}
