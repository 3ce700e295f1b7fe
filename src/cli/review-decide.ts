import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Form, Scope } from '../../state/generated/lesson.js';
import { FORM_NAMES, SCOPES } from '../agents/forms/table.js';
import type { InstallOptions } from '../lessons/review/install.js';
import { installCandidate, previewInstall } from '../lessons/review/install.js';
import { showCandidate } from '../lessons/review/queue.js';
import { rejectCandidate } from '../lessons/review/reject.js';
import { candidateRevisions, editCandidate, revertCandidate } from '../lessons/review/revisions.js';
import { undoDecision } from '../lessons/review/undo.js';
import { refillAfter } from '../run/pass/queue.js';
import {
  answer,
  COMMENT_FLAG,
  EDITS_FLAG,
  type Flags,
  JSON_FLAG,
  parseRevision,
  RISK_FLAG,
  readEdits,
} from './answer.js';
import { describeCandidate } from './candidate-text.js';
import { describeInstalled, describePreview } from './lesson-text.js';
import type { Step } from './next.js';
import { addHistory } from './revisions.js';

export const AFTER_INSTALL: Step[] = ['connect', 'review', 'service', 'report'];

export interface InstallFlags extends Flags {
  as?: Form;
  scope?: Scope;
  agent?: string[];
  project?: string;
  previewed?: string;
}

export function addDeciding(program: Command): void {
  program
    .command('edit <id>')
    .description("change a candidate's text, or that of the lesson that it became")
    .requiredOption(...EDITS_FLAG)
    .option(...RISK_FLAG)
    .option(...JSON_FLAG)
    .action((id: string, flags: Flags) => {
      const edits = readEdits(flags);
      return answer(
        flags,
        (store, workspace) => ({
          ok: true,
          action: 'edit',
          ...showCandidate(store, workspace, editCandidate(store, workspace, id, edits, flags).id),
        }),
        describeCandidate,
      );
    });
  addChoices(program.command('preview <id>').description('what install would write, where, and its risks')).action(
    (id: string, flags: InstallFlags) => {
      const options = optionsFrom(flags);
      return answer(flags, (store, workspace) => previewInstall(store, workspace, id, options), describePreview);
    },
  );
  addChoices(program.command('install <id>').description('approve a candidate'))
    .option(...COMMENT_FLAG)
    .option(...RISK_FLAG)
    .option('--previewed <digest>', 'install only if all is as in the preview with this digest')
    .action((id: string, flags: InstallFlags) => {
      const options = optionsFrom(flags);
      return answer(
        flags,
        (store, workspace) => refillAfter(store, workspace, installCandidate(store, workspace, id, options)),
        describeInstalled,
        AFTER_INSTALL,
      );
    });
  program
    .command('reject <id>')
    .description('turn a candidate down, and its repeats with it')
    .option(...COMMENT_FLAG)
    .option(...JSON_FLAG)
    .action((id: string, flags: Flags) =>
      answer(
        flags,
        (store, workspace) => refillAfter(store, workspace, rejectCandidate(store, workspace, id, flags)),
        (done) => `Rejected ${done.id}.`,
        ['review', 'connect', 'service'],
      ),
    );
  program
    .command('undo [id]')
    .description('take back the last decision or edit, or the last on this candidate')
    .option(...JSON_FLAG)
    .action((id: string | undefined, flags: Flags) =>
      answer(
        flags,
        (store, workspace) => undoDecision(store, workspace, id),
        (done) => `Undone: ${done.undone} ${done.name}.`,
      ),
    );
  addHistory(program, candidateRevisions);
  program
    .command('revert')
    .argument('<id>')
    .argument('<revision>', 'its number', parseRevision)
    .description('bring back the text of an earlier revision')
    .option(...JSON_FLAG)
    .action((id: string, revision: number, flags: Flags) =>
      answer(
        flags,
        (store, workspace) => showCandidate(store, workspace, revertCandidate(store, workspace, id, revision).id),
        describeCandidate,
      ),
    );
}

export function addChoices(command: Command): Command {
  return command
    .option(...EDITS_FLAG)
    .addOption(new Option('--as <form>', 'by default the one that its draft names, else skill').choices(FORM_NAMES))
    .addOption(new Option('--scope <scope>', "by default private for a project's lesson, else global").choices(SCOPES))
    .option('--agent <name>', 'an agent or a folder, in place of install_targets; may be repeated', addTarget)
    .option('--project <folder>', 'a project other than the one that the lesson came from')
    .option(...JSON_FLAG);
}

function addTarget(target: string, earlier: string[] = []): string[] {
  return [...earlier, ...(/^[^~].*[/\\]/.test(target) ? [resolve(target)] : target.split(','))];
}

export function optionsFrom(flags: InstallFlags): InstallOptions {
  return { ...flags, edits: readEdits(flags), form: flags.as, agents: flags.agent };
}
