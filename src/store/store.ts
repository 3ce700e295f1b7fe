import type Sqlite from 'better-sqlite3';
import type { Paths } from '../core/workspace.js';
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

  /** The first column of the first row. */
  value<T>(query: string, ...values: unknown[]): T | undefined {
    return this.sql<T>(query)
      .pluck()
      .get(...values);
  }

  /** The first column of every row. */
  column<T = string>(query: string, ...values: unknown[]): T[] {
    return this.sql<T>(query)
      .pluck()
      .all(...values);
  }

  /** The same, for a column that holds JSON. */
  records<T>(query: string, ...values: unknown[]): T[] {
    return this.column(query, ...values).map((record) => JSON.parse(record));
  }

  /** Inserts a row, or updates the one that has its key. Returns the rowid, which an update keeps. */
  upsert(table: string, row: Record<string, unknown>): number {
    const columns = Object.keys(row);
    const slots = columns.map((column) => `@${column}`);
    const update = `ON CONFLICT DO UPDATE SET (${columns}) = (${slots})`;
    return this.value(`INSERT INTO ${table} (${columns}) VALUES (${slots}) ${update} RETURNING rowid`, row) as number;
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

  /** Runs `work` on one state of the index, whatever other processes write meanwhile. */
  read<T>(work: () => T): T {
    return this.db.transaction(work)();
  }

  /**
   * A write of many small statements. SQLite keeps an undo log for each, and once one has spilled into a temporary
   * file, all later ones go there too. Other writes keep that default, since their logs can be as large as the index.
   */
  writeBatch(work: () => void): void {
    this.db.pragma('temp_store = MEMORY');
    try {
      this.write(work);
    } finally {
      this.db.pragma('temp_store = DEFAULT');
    }
  }

  /** Deleted rows linger in free pages and in the write-ahead log until this is called. */
  scrub(): void {
    this.db.exec('VACUUM');
    this.db.pragma('wal_checkpoint(TRUNCATE)');
  }
}
