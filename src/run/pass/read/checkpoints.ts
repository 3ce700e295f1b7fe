import { LOCAL_ORIGIN } from '../../../core/adapter.js';
import type { Host } from '../../../core/host.js';
import { beginCursor, type Cursor, isContinuedBy, stampOf, type TranscriptFile } from '../../../read/tail/cursor.js';
import type { Checkpoint } from '../../../read/tail/reader.js';
import { saveActions } from '../../../store/actions.js';
import { cursorsWithHead, getCursor, saveCursor, saveSessionCursor } from '../../../store/cursors.js';
import { keepSessionLocal, saveMoment, saveTask, withdrawFile } from '../../../store/findings.js';
import { saveWorkplace } from '../../../store/projects.js';
import type { Store } from '../../../store/store.js';
import { withoutForgotten } from '../../../store/tombstones.js';

/** Commits are few, since each costs a sync, and short, since review waits for them. */
const ROWS_PER_COMMIT = 2000;
/** An action is far smaller than a task or a moment. */
const ACTIONS_PER_ROW = 8;

/** Decides where each file's read starts, and commits each cursor together with what was found up to it. */
export class CheckpointWriter {
  private waiting: { file: TranscriptFile; head: string; checkpoint: Checkpoint }[] = [];
  private rows = 0;

  constructor(
    private readonly store: Store,
    private readonly host: Host,
  ) {}

  resume(file: TranscriptFile, head: string): Cursor {
    const known = getCursor(this.store, file.path);
    if (known && isContinuedBy(known, file)) {
      // The fingerprint covers only two ends. A file that was swapped, or changed and did not grow, may differ between.
      const appended = known.inode === file.inode && (file.size > known.offset || known.stamp === '');
      return appended && known.memory ? known : beginCursor(known.firstPath);
    }
    if (file.size === 0) return beginCursor(known?.firstPath ?? file.path);
    if (this.waiting.some((entry) => entry.head === head)) this.flush();
    // A moved or copied file is read again under its first name, which gives the same ids. Two sessions can
    // open with the same line, so one record alone does not make a copy.
    const twin = cursorsWithHead(this.store, head, file).find(
      (other) => (other.inode === file.inode || other.records > 1) && isContinuedBy(other, file),
    );
    return beginCursor((twin ?? known)?.firstPath ?? file.path);
  }

  add(file: TranscriptFile, head: string, checkpoint: Checkpoint): void {
    this.waiting.push({ file, head, checkpoint });
    this.rows += 1 + checkpoint.tasks.length + checkpoint.moments.length + checkpoint.actions.length / ACTIONS_PER_ROW;
    if (this.rows >= ROWS_PER_COMMIT) this.flush();
  }

  flush(): void {
    const { waiting } = this;
    if (waiting.length === 0) return;
    this.waiting = [];
    this.rows = 0;
    this.store.writeBatch(() => {
      for (const { file, head, checkpoint } of waiting) this.save(file, head, withoutForgotten(this.store, checkpoint));
    });
  }

  private save(file: TranscriptFile, head: string, checkpoint: Checkpoint): void {
    const { cursor, tasks, moments, last } = checkpoint;
    const { modified } = checkpoint.session ?? file;
    const { store } = this;
    const now = this.host.now();
    for (const task of tasks) saveTask(store, task, Math.min(Math.floor(modified), now));
    saveActions(store, checkpoint);
    for (const place of checkpoint.workplaces) saveWorkplace(store, place);
    for (const moment of moments) saveMoment(store, moment, now);
    const session = cursor.memory?.session;
    if (session?.withdrawn) withdrawFile(store, file.agent, session.id, file.path);
    else if (session?.origin === LOCAL_ORIGIN) keepSessionLocal(store, file.agent, session.id);
    if (checkpoint.session) saveSessionCursor(store, file.path, checkpoint.session);
    saveCursor(store, file, head, last ? stampOf(file) : '', cursor);
  }
}
