import { resolve } from 'node:path';
import { findFitting, recall } from '../hooks/recall.js';
import { exclusionsOf, projectAt } from '../read/project/known.js';
import { withLessonsInForce } from '../store/in-force.js';
import { withStore } from '../store/open.js';
import { print, printJson, warn } from './output.js';
import { createProgram, runProgram } from './program.js';
import { openWorkspace } from './workspace.js';

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'recall',
    'Show what would be injected for a prompt in a new session. Nothing is logged.',
  )
    .argument('<text...>', 'the prompt')
    .option('--cwd <dir>', 'the folder that it is typed in', '.')
    .option('--json', 'print {lessons, context, tokens}')
    .action((words: string[], flags: { cwd: string; json?: boolean }) => show(words.join(' '), flags));
  await runProgram(program, args);
}

async function show(prompt: string, flags: { cwd: string; json?: boolean }): Promise<void> {
  const workspace = openWorkspace();
  const { paths, config } = workspace;
  const cwd = resolve(flags.cwd);
  const excluded = exclusionsOf(workspace).covers(cwd);
  // Unlike a hook, this can wait for the index to be brought up to date.
  await withStore(workspace, () => undefined);
  const fitting = excluded
    ? []
    : await withLessonsInForce(paths, projectAt(workspace, cwd), (inForce) => findFitting(inForce, prompt));
  const setting = { tokens: config.recall_tokens, given: [], skills: () => [] };
  const { lessons, context, tokens } = recall(fitting ?? [], prompt, setting);
  if (flags.json) {
    const listed = lessons.map(({ lesson: { id, name, title, form, scope }, fit }) => {
      return { id, name, title, form, scope, fit: Number(fit.toFixed(2)) };
    });
    printJson({ lessons: listed, context, tokens });
  } else if (context) print(context);
  else if (excluded) warn('Nothing: "scope" or "exclude_projects" keeps this folder out.');
  else warn(fitting?.length ? 'Nothing: "recall_tokens" or a skill limit keeps out what fits.' : 'Nothing fits.');
}
