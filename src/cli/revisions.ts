import type { Command } from 'commander';
import { diffRevisions, type Revision } from '../lessons/review/revisions.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { answer, type Flags, JSON_FLAG, parseRevision } from './answer.js';
import { alignColumns, titleCell } from './candidate-text.js';
import { print, printJson } from './output.js';
import { openWorkspace } from './workspace.js';

type ListRevisions = (store: Store, id: string) => Revision<{ title: string; status: string }>[];

/** The `revisions` and `diff` commands, which candidates and lessons both have. */
export function addHistory(program: Command, list: ListRevisions): void {
  program
    .command('revisions <id>')
    .description('every revision, oldest first')
    .option(...JSON_FLAG)
    .action((id: string, flags: Flags) =>
      answer(
        flags,
        (store) => list(store, id),
        (revisions) =>
          alignColumns([
            ['REVISION', 'TIME', 'STATUS', 'TITLE'],
            ...revisions.map(({ revision, time, record }) => [
              String(revision),
              time,
              record.status,
              titleCell(record.title),
            ]),
          ]),
      ),
    );
  program
    .command('diff')
    .argument('<id>')
    .argument('[from]', 'by default the last revision but one', parseRevision)
    .argument('[to]', 'by default the last', parseRevision)
    .description('what changed between two revisions')
    .option('--json', 'print JSON')
    .action(async (id: string, from: number | undefined, to: number | undefined, flags: Flags) => {
      const diff = await withStore(openWorkspace(), (store) => diffRevisions(list(store, id), from, to));
      if (flags.json) printJson({ diff });
      else if (diff) print(diff.trimEnd());
    });
}
