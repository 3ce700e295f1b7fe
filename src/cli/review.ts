import { type Command, Option } from 'commander';
import { toRecord } from '../core/candidate.js';
import { installCandidate, previewInstall } from '../lessons/review/install.js';
import { listQueue, searchCandidates, showCandidate } from '../lessons/review/queue.js';
import { rejectCandidate } from '../lessons/review/reject.js';
import { candidateRevisions, editCandidate, revertCandidate } from '../lessons/review/revisions.js';
import { undoDecision } from '../lessons/review/undo.js';
import { refillAfter } from '../run/pass/queue.js';
import { countCandidates, listCandidates } from '../store/candidates.js';
import { addAnswering } from './answer.js';
import { describeCandidate, tabulateCandidates } from './candidate-text.js';
import {
  CHOICE_FLAGS,
  COMMENT_FLAG,
  EDITABLE,
  editsFlag,
  type Flags,
  type InstallFlags,
  installOptions,
  RISK_FLAG,
} from './flags.js';
import { describeInstalled, describePreview } from './lesson-text.js';
import { AFTER_INSTALL } from './next.js';
import { reviewInTerminal } from './review-session.js';
import { addHistory } from './revisions.js';
import { alignColumns } from './wording.js';
import { openWorkspace } from './workspace.js';

export function addCommands(program: Command, [, first]: string[]): void {
  const review = program
    .command('review')
    .description('See the queue, and decide on it. On a terminal, with no command: one by one.');
  if (first === undefined && process.stdin.isTTY && process.stdout.isTTY) {
    review.action(() => reviewInTerminal(openWorkspace()));
    return;
  }
  addAnswering(review, 'list', 'the pending candidates, best first', {
    // Not the default after a word, so that a mistyped command gets a suggestion.
    isDefault: first?.startsWith('-') ?? true,
    options: [new Option('--all', 'take in scratch and decided candidates')],
    work: listQueue,
    describe: tabulateCandidates,
    next: ['mine', 'review', 'connect', 'service'],
  });
  addReading(review);
  addDeciding(review);
}

function addReading(review: Command): void {
  addAnswering(review, 'show <id>', 'one candidate, with its evidence and score', {
    options: [new Option('--explain', 'with the parts of its score')],
    work: showCandidate,
    describe: (view, _: string, flags: { explain?: boolean }) => describeCandidate(view, flags.explain),
  });
  addAnswering(review, 'search <words...>', 'candidates of any status that hold these words', {
    work: (store, workspace, words: string[]) => searchCandidates(store, workspace, words.join(' ')),
    describe: (found) => (found.length > 0 ? tabulateCandidates(found) : 'No candidate holds all of these words.'),
  });
  addAnswering(review, 'count', 'how many candidates there are of each kind', {
    work: (store) => countCandidates(store),
    describe: (counts) => alignColumns(Object.entries(counts)),
  });
  addAnswering(review, 'export-pending', 'the pending candidates as they are stored, best first', {
    work: (store) => listCandidates(store, 'pending').map(toRecord),
    describe: (records) => JSON.stringify(records, null, 2),
  });
}

function addDeciding(review: Command): void {
  addAnswering(review, 'edit <id>', "change a candidate's text, or that of the lesson that it became", {
    options: [editsFlag(EDITABLE).makeOptionMandatory(), RISK_FLAG],
    work(store, workspace, id: string, flags: Flags) {
      const edited = editCandidate(store, workspace, id, flags.edits, flags);
      return { ok: true, action: 'edit', ...showCandidate(store, workspace, edited.id) };
    },
    describe: (view) => describeCandidate(view),
  });
  addAnswering(review, 'preview <id>', 'what install would write, where, and its risks', {
    options: CHOICE_FLAGS,
    work: (store, workspace, id: string, flags: InstallFlags) =>
      previewInstall(store, workspace, id, installOptions(flags)),
    describe: describePreview,
  });
  addAnswering(review, 'install <id>', 'approve a candidate', {
    options: [...CHOICE_FLAGS, COMMENT_FLAG, RISK_FLAG],
    work: (store, workspace, id: string, flags: InstallFlags) =>
      refillAfter(store, workspace, installCandidate(store, workspace, id, installOptions(flags))),
    describe: describeInstalled,
    next: AFTER_INSTALL,
  }).option('--previewed <digest>', 'install only if all is as in the preview with this digest');
  addAnswering(review, 'reject <id>', 'turn a candidate down, and its duplicates with it', {
    options: [COMMENT_FLAG],
    work: (store, workspace, id: string, flags: Flags) =>
      refillAfter(store, workspace, rejectCandidate(store, workspace, id, flags)),
    describe: ({ id }) => `Rejected ${id}.`,
    next: ['review', 'connect', 'service'],
  });
  addAnswering(review, 'undo [id]', 'take back the last decision or edit, or the last on this candidate', {
    work: undoDecision,
    describe: ({ undone, name }) => `Undone: ${undone} ${name}.`,
  });
  addHistory(review, candidateRevisions, {
    work: (store, workspace, id: string, revision: number) =>
      showCandidate(store, workspace, revertCandidate(store, workspace, id, revision).id),
    describe: (view) => describeCandidate(view),
  });
}
