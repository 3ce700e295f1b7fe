import { type Imported, importExtractor } from '../share/import/import.js';
import { plural } from '../text/cut.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { createProgram, runProgram } from './program.js';

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'import',
    "Bring over skill-extractor's candidates, decisions and config. Its files are only read.",
  )
    .argument('[folder]', 'by default ~/.claude/skill-extractor')
    .option('--config <file>', 'its config.json, if that is elsewhere')
    .option(...JSON_FLAG)
    .action((folder: string | undefined, flags: Flags & { config?: string }) =>
      answer(
        flags,
        (store, workspace) => importExtractor(store, workspace, { folder, config: flags.config }),
        describe,
      ),
    );
  await runProgram(program, args);
}

function describe({ candidates, pending, decisions, lessons, config, dropped }: Imported): string {
  return [
    `Imported ${plural(candidates, 'candidate')} (${pending} pending), ${plural(decisions, 'decision')} and ${plural(lessons, 'installed skill')}.`,
    ...(config.length > 0 ? [`Set in your config: ${config.join(', ')}.`] : []),
    ...dropped.map((what) => `Dropped ${what}.`),
  ].join('\n');
}
