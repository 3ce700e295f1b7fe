import { resolve } from 'node:path';
import type { Command } from 'commander';
import { expandHome } from '../config/paths.js';
import { SkillmineError, UsageError } from '../core/errors.js';
import { type Forgotten, forget, previewForget, type Subject } from '../store/forget.js';
import { withStore } from '../store/open.js';
import { plural } from '../text/cut.js';
import { answer } from './answer.js';
import { confirm } from './confirm.js';
import { type Flags, JSON_FLAG } from './flags.js';
import { isInteractive } from './output.js';
import { openWorkspace } from './workspace.js';

const KINDS = ['project', 'session', 'text'] as const;

type ForgetFlags = Flags & { yes?: boolean } & Partial<Record<Subject['kind'], string>>;

export function addCommands(program: Command): void {
  program
    .command('forget')
    .description("Remove material from journals, index and logs for good. Agents' transcripts are not touched.")
    .option('--project <text>', 'all so far from the projects whose path holds this')
    .option('--session <id>', 'one session, by its whole id')
    .option('--text <text>', 'all that holds this text, in any case')
    .option('-y, --yes', 'do not ask')
    .addOption(JSON_FLAG)
    .action(confirmAndForget);
}

async function confirmAndForget(flags: ForgetFlags): Promise<void> {
  const [kind, ...others] = KINDS.filter((each) => flags[each] !== undefined);
  if (!kind || others.length > 0) throw new UsageError('Give one of --project, --session and --text.');
  const workspace = openWorkspace();
  const given = flags[kind] as string;
  const folder = expandHome(/^\.\.?(?:$|[/\\])/.test(given) ? resolve(given) : given, workspace.host);
  const subject = { kind, value: kind === 'project' ? folder : given };
  if (!flags.yes) {
    const found = await withStore(workspace, (store) => previewForget(store, workspace, subject));
    const notice = describe('This removes', found);
    if (!isInteractive()) throw new UsageError(`${notice}\nNothing was removed. Add --yes to confirm.`);
    if (!(await confirm(notice, 'It cannot be undone. Forget it?'))) throw new SkillmineError('Nothing was removed.');
  }
  const later =
    kind === 'project' ? '\nLater sessions there are read as usual, unless the project is in exclude_projects.' : '';
  await answer(flags, {
    work: (store) => ({ ok: true, action: 'forget', ...forget(store, workspace, subject) }),
    describe: (done) => describe('Removed', done) + later,
  });
}

function describe(verb: string, found: Forgotten): string {
  const counts = (['task', 'moment', 'candidate', 'lesson'] as const).map((noun) => plural(found[`${noun}s`], noun));
  const listed = (heading: string, paths: string[]): string[] =>
    paths.length > 0 ? [heading, ...paths.map((path) => `  ${path}`)] : [];
  return [
    `${verb} ${counts.join(', ')} and ${plural(found.quotes, 'quote')} of other candidates.`,
    ...listed('The lessons are:', found.lesson_names),
    ...listed('Also these files, which cannot be searched:', found.leftovers),
    ...listed(
      'These stay, and skillmine no longer looks after them ("skillmine lessons delete" beforehand removes them):',
      found.installed_files,
    ),
  ].join('\n');
}
