import { resolve } from 'node:path';
import { expandHome } from '../config/paths.js';
import { SkillmineError, UsageError } from '../core/errors.js';
import type { Forgotten, Subject } from '../store/forget.js';
import { forget, previewForget } from '../store/forget.js';

import { withStore } from '../store/open.js';
import { plural } from '../text/cut.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { confirm } from './confirm.js';
import { isInteractive } from './output.js';
import { createProgram, runProgram } from './program.js';
import { openWorkspace } from './workspace.js';

const KINDS = ['project', 'session', 'text'] as const;

type ForgetFlags = Flags & { yes?: boolean } & Partial<Record<Subject['kind'], string>>;

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'forget',
    "Remove material from journals, index and logs for good. Agents' transcripts are not touched.",
  )
    .option('--project <text>', 'all so far from the projects whose path holds this')
    .option('--session <id>', 'one session, by its whole id')
    .option('--text <text>', 'all that holds this text, in any case')
    .option('-y, --yes', 'do not ask')
    .option(...JSON_FLAG)
    .action(confirmAndForget);
  await runProgram(program, args);
}

async function confirmAndForget(flags: ForgetFlags): Promise<void> {
  const [kind, ...others] = KINDS.filter((each) => flags[each] !== undefined);
  if (!kind || others.length > 0) throw new UsageError('Give one of --project, --session and --text.');
  const workspace = openWorkspace();
  const given = flags[kind] as string;
  const subject = {
    kind,
    value:
      kind === 'project' ? expandHome(/^\.\.?(?:$|[/\\])/.test(given) ? resolve(given) : given, workspace.host) : given,
  };
  if (!flags.yes) {
    const notice = describe(
      'This removes',
      await withStore(workspace, (store) => previewForget(store, workspace, subject)),
    );
    if (!isInteractive()) throw new UsageError(`${notice}\nNothing was removed. Add --yes to confirm.`);
    if (!(await confirm(notice, 'It cannot be undone. Forget it?'))) throw new SkillmineError('Nothing was removed.');
  }
  const later =
    kind === 'project' ? '\nLater sessions there are read as usual, unless the project is in exclude_projects.' : '';
  await answer(
    flags,
    (store) => ({ ok: true, action: 'forget', ...forget(store, workspace, subject) }),
    (done) => describe('Removed', done) + later,
  );
}

function describe(verb: string, found: Forgotten): string {
  const counts = [
    plural(found.tasks, 'task'),
    plural(found.moments, 'moment'),
    plural(found.candidates, 'candidate'),
    plural(found.lessons, 'lesson'),
  ];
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
