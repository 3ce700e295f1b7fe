import type { Config } from '../../../state/generated/config.js';
import { type Session, UNKNOWN_FOLDER } from '../../core/adapter.js';
import { digest } from '../../core/digest.js';
import { type Briefed, type ToolCalled, type TraceEvent, UNIQUE_ID_LENGTH, type UserSaid } from '../../core/event.js';
import { type Moment, OWN_PROMPT_MARK, type Place, type Task } from '../../core/moment.js';
import { ends, excerpt, tail } from '../../text/cut.js';
import type { Redact } from '../../text/redact/redact.js';
import { isCourtesy } from '../../text/terms.js';
import { authorOf, givesRole } from '../../text/typed.js';
import { type Feedback, readFeedback } from './feedback.js';
import { LAST_WORDS_CHARS, nextLine, procedure, saidLines } from './lines.js';
import { measureOutcome } from './outcome.js';
import { beginTask, type OpenTask, type SegmentState } from './state.js';
import { noteCall, noteDenial, noteResult, summariseCalls } from './work.js';

const REQUEST_CHARS = 600;
const CLOSING_WORDS_CHARS = 300;
const MAX_SKILLS = 20;
/** A typed "/name", or "$name" in Codex, starts a command or a skill. */
const CALL = /^[/$]([a-z][\w:.-]*)(?=\s|$)/i;
const MAX_VISITED = 24;
/** Past this many different id-less turns in one file, further ones are told apart by position. */
const MAX_COUNTED_TURNS = 2000;
/** The words that follow finished work are its verdict, and count double. */
const VERDICT_WEIGHT = 2;

interface SegmenterContext {
  config: Config;
  redact: Redact;
  session: Session;
  /** Where the current record is. */
  place(): Place;
}

export interface Findings {
  tasks: Task[];
  moments: Moment[];
}

/**
 * Turns one file's events into tasks and moments. It depends only on `state` and the events, so a file
 * may be read in any pieces. What is unfinished is reported again, under the same id, when it grows.
 */
export class Segmenter {
  private found: Findings = { tasks: [], moments: [] };
  /** The agent's latest words, not yet redacted, and so kept out of the saved state. */
  private unreadWords = '';

  constructor(
    private readonly state: SegmentState,
    private readonly context: SegmenterContext,
  ) {}

  /** `visited` has the folders that a call reaches outside the session's own. */
  push(event: TraceEvent, visited: string[] = []): void {
    if (event.kind === 'user' || event.kind === 'brief') {
      this.hear(event);
      return;
    }
    if (this.state.away) return;
    const task = this.state.task ?? this.open(this.turnId({ text: '' }, this.context.session.lineage), '');
    if (task.own) return;
    const { cwd } = this.context.session;
    if (visited.length > 0 || cwd !== task.place.project.path) this.noteVisits(task, [cwd, ...visited]);
    task.extent += 1;
    if (event.kind === 'agent') this.noteWords(task, event.text);
    else if (event.kind === 'call') this.noteCall(task, event);
    else if (event.kind === 'result') noteResult(task, event, this.context.redact, this.context.session.time);
    else if (event.kind === 'skill') this.noteSkill(task, event.name);
    else this.noteStop(task, event.kind === 'denied' ? noteDenial(task, event.id, this.context.redact) : null);
  }

  /** The session has entered an excluded folder. Earlier text must not become context for what follows. */
  leave(): void {
    this.close();
    Object.assign(this.state, { lastWords: '', lastAction: null, stopped: false, away: true });
  }

  /** All that was found since the last call, and the open task as it stands. */
  drain(): Findings {
    const { task } = this.state;
    if (task) {
      summariseCalls(task, this.context.redact);
      this.report(task, true);
    }
    const { found } = this;
    this.found = { tasks: [], moments: [] };
    return found;
  }

  private hear(event: UserSaid | Briefed): void {
    const { state, context } = this;
    this.readWords();
    state.away = false;
    if (event.text.includes(OWN_PROMPT_MARK)) {
      this.leave();
      state.task = beginTask('', context.place(), '', true);
      return;
    }
    const isOpener = context.session.headless && !state.underway && event.kind === 'user' && event.via === 'prompt';
    if (isOpener && givesRole(event.text)) state.programmed = true;
    const author = event.kind === 'user' && !state.programmed ? authorOf(event.text) : 'template';
    const words = author === 'notice' ? '' : context.redact(event.text).trim();
    if (!words) return;
    const [call, command = ''] = CALL.exec(words) ?? [];
    // A script may repeat the prompt of a headless run every night, so that is not the user's word either.
    if (event.kind === 'brief' || author === 'template' || isOpener || (call === words && event.via === 'prompt')) {
      this.noteSkill(this.open(this.turnId(event, context.session.lineage), words), command);
      return;
    }
    const feedback = event.via === 'answer' ? null : readFeedback(words);
    const running = event.via !== 'prompt' && state.task?.own === false ? state.task : null;
    if (state.task) this.noteFeedback(state.task, feedback, running ? 1 : VERDICT_WEIGHT);
    if (isCourtesy(words)) return;

    const id = this.turnId(event, running?.id ?? context.session.lineage);
    const lines = saidLines({ words, via: event.via, question: context.redact(event.question ?? '') }, state);
    // The context lines come from the previous task, so the moment inherits that task's folders for exclusions.
    const before = state.task && lines.length > 1 ? foldersOf(state.task.place) : [];
    const task = running ?? this.open(id, words);
    if (running) this.noteVisits(running, [context.session.cwd]);
    task.asked ||= !running;
    this.noteSkill(task, command);
    this.settleSaid(task);
    const place = context.place();
    const visited = withVisits(place, before);
    task.said = { ...place, visited, id, task: task.id, kind: 'said', extent: 0, priority: 0, lines };
    Object.assign(state, { lastWords: '', lastAction: null, stopped: false });
  }

  private noteVisits(task: OpenTask, folders: string[]): void {
    task.place = { ...task.place, visited: withVisits(task.place, folders) };
    if (task.said) task.said.visited = withVisits(task.said, folders);
  }

  private noteFeedback(task: OpenTask, feedback: Feedback, weight: number): void {
    task.extent += 1;
    if (feedback) task.tally[feedback === 'praise' ? 'praise' : 'complaints'] += weight;
  }

  private noteWords(task: OpenTask, text: string): void {
    if (!/\S/.test(text)) return;
    task.chars += text.length;
    this.unreadWords = text;
    this.state.underway = true;
    this.state.stopped = false;
    if (!task.said || task.said.lines.at(-1)?.[0] === 'then') return;
    this.readWords();
    task.said.lines.push(nextLine(task.closingWords));
  }

  /** Most of what an agent says is followed by more and never shown, so only its latest words are redacted. */
  private readWords(): void {
    const { state, unreadWords } = this;
    if (!unreadWords || !state.task) return;
    const words = this.context.redact(unreadWords);
    state.task.closingWords = excerpt(words, CLOSING_WORDS_CHARS);
    state.lastWords = excerpt(words, LAST_WORDS_CHARS, tail);
    this.unreadWords = '';
  }

  private noteCall(task: OpenTask, event: ToolCalled): void {
    const noted = noteCall(task, event, this.context.redact, this.state.lastAction === null);
    this.state.underway = true;
    this.state.stopped = false;
    if (!noted) return;
    const { line, significant } = noted;
    if (significant || this.state.lastAction === null) this.state.lastAction = line;
    if (!task.said || !significant) return;
    // The agent's action replaces its announcement as the context line, since it says more.
    task.said.lines = [...task.said.lines.filter(([role]) => role !== 'then'), nextLine(line.join(' '))];
    this.settleSaid(task);
  }

  private noteSkill(task: OpenTask, name: string): void {
    const skill = excerpt(this.context.redact(name), 128);
    if (skill && !task.skills.includes(skill) && task.skills.length < MAX_SKILLS) task.skills.push(skill);
  }

  private noteStop(task: OpenTask, denied: string | null): void {
    const { state } = this;
    if (denied !== null) state.lastAction = ['denied', denied];
    // A denial ends the turn, which Codex records as an interruption too.
    else if (!state.stopped) task.tally.interruptions += 1;
    state.stopped = true;
  }

  private open(id: string, request: string): OpenTask {
    this.close();
    const task = beginTask(id, this.context.place(), excerpt(request, REQUEST_CHARS, ends), false);
    task.chars = request.length;
    this.state.task = task;
    return task;
  }

  private close(): void {
    const { task } = this.state;
    if (!task) return;
    task.extent += 1;
    this.report(task, false);
    this.state.task = null;
  }

  private settleSaid(task: OpenTask): void {
    if (task.said) this.found.moments.push({ ...task.said, extent: task.extent });
    task.said = null;
  }

  private report(task: OpenTask, open: boolean): void {
    if (task.own) return;
    this.readWords();
    const { id, place, request, steps, failures, files, skills, extent, tally, said } = task;
    const { measured, outcome, reason } = measureOutcome(tally);
    const { toolCalls, toolErrors } = tally;
    // An open task goes on changing, so what is handed out is a copy.
    const own = { id, request, extent, open, measured, outcome, reason, toolCalls, toolErrors, failures, files };
    this.found.tasks.push(
      Object.assign(own, place, { steps: open ? steps.map((step) => ({ ...step })) : steps, skills: [...skills] }),
    );
    if (said) this.found.moments.push({ ...said, lines: [...said.lines], extent });
    const { min_tool_calls, min_segment_chars } = this.context.config;
    if (toolCalls < min_tool_calls || task.chars < min_segment_chars) return;
    const { lines, priority } = procedure(task, outcome);
    this.found.moments.push({
      ...place,
      id: digest(id, 'procedure'),
      task: id,
      kind: 'procedure',
      extent,
      lines,
      priority,
    });
  }

  /**
   * The record's own id, else "the nth time that these words were said in this session". That is a position
   * which survives a fork's copy, a migration to another format and the loss of the file's head.
   */
  private turnId(turn: { id?: string | undefined; text: string }, scope: string): string {
    if (turn.id) return turn.id.length >= UNIQUE_ID_LENGTH ? digest(turn.id) : digest(turn.id, turn.text);
    const { state } = this;
    const key = digest(scope, turn.text.replace(/\s+/g, ''));
    const seen = state.repeats[key];
    if (seen === undefined) state.distinctTurns += 1;
    if (seen === undefined && state.distinctTurns > MAX_COUNTED_TURNS) return digest(key, 'at', state.distinctTurns);
    state.repeats[key] = (seen ?? 0) + 1;
    return digest(key, seen ?? 0);
  }
}

function foldersOf({ project, visited }: Place): string[] {
  return [project.path, ...visited];
}

/** Past the limit, one unknown folder stands for the rest, and any exclusion covers it. */
function withVisits({ project, visited }: Place, folders: string[]): string[] {
  const all = [...new Set([...visited, ...folders])].filter((folder) => folder !== '' && folder !== project.path);
  return all.length > MAX_VISITED ? [...all.slice(0, MAX_VISITED), UNKNOWN_FOLDER] : all;
}
