// Records what the hooks would have seen of a session, so that a check can be tried on it.
import type { Action } from '../../core/action.js';
import type { Session } from '../../core/adapter.js';
import type { ToolCalled, TraceEvent } from '../../core/event.js';
import type { Redact } from '../../text/redact/redact.js';
import { withDocuments } from '../../text/shell/scan.js';
import type { OpenTask } from './state.js';

const MAX_COMMAND_CHARS = 4000;
const MAX_FILES = 100;
const MAX_OPEN_CALLS = 24;

/** It is stored with the cursor, and holds no text. */
export interface ActionState {
  task: string;
  seq: number;
  /** Calls that have no result yet. The task is '' for one that was not recorded. */
  open: [id: string, task: string, seq: number][];
  /** A person has spoken in this file. False in a subagent's file, whose end does not count as a stop. */
  prompted: boolean;
  /** The agent's words are the last thing that happened. */
  replied: { time: string | null; cwd: string } | null;
}

export interface ActionsFound {
  actions: Action[];
  /** Calls that turned out to have failed. */
  failures: Pick<Action, 'task' | 'seq'>[];
}

export class ActionLog {
  private found: ActionsFound = { actions: [], failures: [] };

  constructor(
    private readonly state: ActionState,
    private readonly session: Session,
    private readonly redact: Redact,
  ) {}

  /** `task` is the one that the segmenter gave the event to, if any. */
  push(event: TraceEvent, task: OpenTask | null): void {
    const { state, session } = this;
    const isPrompt = event.kind === 'user' && event.via === 'prompt';
    if ((isPrompt || event.kind === 'brief') && this.noteStop()) state.seq += 1;
    if (event.kind !== 'skill') state.replied = null;
    if (!task || task.own) return;
    if (state.task !== task.id) Object.assign(state, { task: task.id, seq: 0 });
    state.prompted ||= isPrompt;
    if (event.kind === 'agent') state.replied = { time: session.time, cwd: session.cwd };
    else if (event.kind === 'call') this.noteCall(event);
    else if (event.kind === 'result') this.noteResult(event.id, event.status === 'error');
    else if (event.kind === 'denied') this.noteResult(event.id, true);
    else if (isPrompt || (event.kind === 'brief' && state.prompted)) this.add({ kind: 'prompt' });
  }

  /** A reply at the end of the file is reported as a stop. If the agent goes on, its next action overwrites that row. */
  drain(): ActionsFound {
    this.noteStop();
    const { found } = this;
    this.found = { actions: [], failures: [] };
    return found;
  }

  private noteStop(): boolean {
    const { task, seq, replied, prompted } = this.state;
    if (replied && prompted) this.found.actions.push({ task, seq, kind: 'stop', ...replied });
    return replied !== null && prompted;
  }

  private noteCall({ id = '', command, edit, folder }: ToolCalled): void {
    const { state, redact } = this;
    if (state.open.push([id, command || edit ? state.task : '', state.seq]) > MAX_OPEN_CALLS) state.open.shift();
    if (edit) this.add({ kind: 'call', files: edit.files.slice(0, MAX_FILES).map(redact) });
    else if (command) {
      // No check reads a here-document, and cutting a long one short could leave half a secret.
      const text = redact(withDocuments(command, () => '…\n')).slice(0, MAX_COMMAND_CHARS);
      const cwd = folder && (/^(?:[/\\]|[a-z]:)/i.test(folder) ? folder : `${this.session.cwd}/${folder}`);
      this.add({ kind: 'call', command: text, ...(cwd && { cwd: redact(cwd) }) });
    }
  }

  private noteResult(id: string | undefined, hasFailed: boolean): void {
    const { open } = this.state;
    const at = id ? open.findLastIndex(([each]) => each === id) : 0;
    const [[, task = '', seq = 0] = []] = at < 0 ? [] : open.splice(at, 1);
    if (task && hasFailed) this.found.failures.push({ task, seq });
  }

  private add(action: Pick<Action, 'kind'> & Partial<Action>): void {
    const { state, session } = this;
    this.found.actions.push({ task: state.task, seq: state.seq++, time: session.time, cwd: session.cwd, ...action });
  }
}
