import type Sqlite from 'better-sqlite3';
import type { Paths } from '../model/workspace.js';
import type { Database } from './database.js';

/** The journals and their index. Get one from `withStore`. */
export class Store {
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(
    readonly db: Database,
    readonly paths: Paths,
    /** Where a corrupt index was put just before this one was built. */
    readonly rebuiltFrom: string | null,
    /** Brings the index up to date, at the start of each write. */
    private readonly prepare: (store: Store) => void,
  ) {}

  sql<Row = unknown>(text: string): Sqlite.Statement<unknown[], Row> {
    const statement = this.statements.get(text) ?? this.db.prepare(text);
    this.statements.set(text, statement);
    return statement as Sqlite.Statement<unknown[], Row>;
  }

  /** Runs `work` under the write lock, with the index up to date. Calls may nest. */
  write<T>(work: () => T): T {
    if (this.db.inTransaction) return work();
    return this.db
      .transaction(() => {
        this.prepare(this);
        return work();
      })
      .immediate();
  }

  /** Deleted rows linger in free pages and in the write-ahead log until this is called. */
  scrub(): void {
    this.db.exec('VACUUM');
    this.db.pragma('wal_checkpoint(TRUNCATE)');
  }
}
