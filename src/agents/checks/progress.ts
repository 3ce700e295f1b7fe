// Which required commands a session still has to pass. A pass counts if it started after the last edit, and has ended.
import type { CheckNote, CheckStep } from '../../core/check.js';

export class Progress {
  /** It adds to `notes`. */
  constructor(private readonly notes: CheckNote[]) {}

  /** Whether an edit has come since the last pass. With `inTurn`, only an edit of this turn counts. */
  isDue(key: string, inTurn = false): boolean {
    const last = this.notes.findLast((note) =>
      'key' in note ? note.key === key : inTurn && (note.kind === 'new turn' || note.kind === 'stopped'),
    );
    return last?.kind === 'edited';
  }

  /** Whether one of these background tasks runs the required command. */
  isRunning(key: string, tasks: string[]): boolean {
    return tasks.some((task) => this.startOf(task)?.steps.some(([does, each]) => does !== 'edit' && each === key));
  }

  /** The stops that were refused since the user spoke. */
  timesSentBack(): number {
    const turn = this.notes.findLastIndex(({ kind }) => kind === 'new turn');
    return this.notes.slice(turn + 1).filter(({ kind }) => kind === 'sent back').length;
  }

  note(note: CheckNote): void {
    // A session that has edited nothing needs no file.
    if (this.notes.length > 0 || note.kind === 'started' || note.kind === 'edited') this.notes.push(note);
  }

  /** The start of a call that has not ended, by the id of the call or of its background task. */
  startOf(id: string): Extract<CheckNote, { kind: 'started' }> | undefined {
    const last = this.lastOf(id);
    return last?.kind === 'started' ? last : undefined;
  }

  hasFinished(id: string): boolean {
    return this.lastOf(id)?.kind === 'finished';
  }

  /** `unstarted` gives the steps of a call whose start was not noted. */
  finish(id: string, hasFailed: () => boolean, unstarted = (): CheckStep[] => []): void {
    const start = this.startOf(id);
    const meanwhile = start ? this.notes.slice(this.notes.lastIndexOf(start)) : [];
    for (const [does, key] of start?.steps ?? unstarted()) {
      const isStale = meanwhile.some((note) => note.kind === 'edited' && note.key === key);
      if (does === 'edit') this.note({ kind: 'edited', key });
      else if (!isStale && (does === 'hidden' || !hasFailed())) this.note({ kind: 'passed', key });
    }
    if (start) this.note({ kind: 'finished', call: start.call });
  }

  private lastOf(id: string): CheckNote | undefined {
    const moved = this.notes.findLast((note) => note.kind === 'backgrounded' && note.task === id);
    const call = moved && 'call' in moved ? moved.call : id;
    return this.notes.findLast(
      (note) => note.kind !== 'backgrounded' && 'call' in note && id !== '' && note.call === call,
    );
  }
}
