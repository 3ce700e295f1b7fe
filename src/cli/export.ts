import { type Exported, exportCatalog } from '../share/catalog/export.js';
import { plural } from '../text/cut.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { createProgram, runProgram } from './program.js';

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'export',
    'Commit the approved skills to a catalog, without evidence or local paths. Nothing is pushed.',
  )
    .argument('<folder>', 'made a git repository, unless it is in one')
    .option(...JSON_FLAG)
    .action((folder: string, flags: Flags) =>
      answer(flags, (store, workspace) => exportCatalog(store, workspace, folder), describe),
    );
  await runProgram(program, args);
}

function describe({ path, skills, removed, skipped, commit }: Exported): string {
  return [
    `Exported ${plural(skills.length, 'skill')} to ${path}. ${commit ? `Committed as ${commit.slice(0, 7)}.` : 'Nothing had changed.'}`,
    ...removed.map((name) => `Took out ${name}, which is no longer active.`),
    ...skipped.map(({ name, reason }) => `Skipped ${name}: ${reason}`),
  ].join('\n');
}
