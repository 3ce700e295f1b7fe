import type { Command } from 'commander';
import type { Lesson } from '../../state/generated/lesson.js';
import type { Candidate } from '../core/candidate.js';
import { diffRevisions, type Revision } from '../lessons/review/revisions.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { type AnsweringCommand, addAnswering } from './answer.js';
import { type Flags, parseCount } from './flags.js';
import { print, printJson } from './output.js';
import { alignColumns, titleCell } from './wording.js';
import { openWorkspace } from './workspace.js';

type ListRevisions = (store: Store, id: string) => Revision<Candidate | Lesson>[];

/** The `revisions`, `diff` and `revert` commands, which candidates and lessons both have. */
export function addHistory<T>(parent: Command, list: ListRevisions, revert: AnsweringCommand<T>): void {
  addAnswering(parent, 'revisions <id>', 'every revision, oldest first', {
    work: (store, _, id: string) => list(store, id),
    describe(revisions) {
      const rows = revisions.map(({ revision, time, record }) => [
        revision,
        time,
        record.status,
        titleCell(record.title),
      ]);
      return alignColumns([['REVISION', 'TIME', 'STATUS', 'TITLE'], ...rows]);
    },
  });
  parent
    .command('diff <id>')
    .argument('[from]', 'by default the last revision but one', parseCount)
    .argument('[to]', 'by default the last', parseCount)
    .description('what changed between two revisions')
    .option('--json', 'print JSON')
    .action(async (id: string, from: number | undefined, to: number | undefined, flags: Flags) => {
      const diff = await withStore(openWorkspace(), (store) => diffRevisions(list(store, id), from, to));
      if (flags.json) printJson({ diff });
      else if (diff) print(diff.trimEnd());
    });
  const reverting = addAnswering(parent, 'revert <id>', 'bring back the text of an earlier revision', revert);
  reverting.argument('<revision>', 'its number', parseCount);
}
