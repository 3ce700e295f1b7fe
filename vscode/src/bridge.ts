// Calls go to a `skillmine` process, because the native SQLite module is built for Node and not for the editor.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import spawn from 'cross-spawn';
import { isObject, parseJson } from '../../src/core/json.js';
import type { Answer } from '../../src/web/api.js';

/**
 * The process ends after this long without a call, so that none lingers or outlives an upgrade. An open panel calls
 * more often.
 */
const IDLE_MS = 10_000;
const MAX_REASON_CHARS = 500;

export type Send = (method: string, request: unknown) => Promise<Answer>;

interface Session {
  child: ChildProcessWithoutNullStreams;
  /** Answers come in the order of the calls. */
  waiting: ((answer: Answer) => void)[];
}

export class Bridge {
  private session: Session | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly executable: () => string) {}

  readonly send: Send = (method, request) =>
    new Promise((resolve) => {
      this.session ??= this.start();
      this.session.waiting.push(resolve);
      this.session.child.stdin.write(`${JSON.stringify({ method, request })}\n`);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.dispose(), IDLE_MS);
    });

  /** Lets the process answer its pending calls and end. A later call starts another. */
  dispose(): void {
    clearTimeout(this.timer);
    this.session?.child.stdin.end();
    this.session = undefined;
  }

  private start(): Session {
    const program = this.executable().replace(/^~(?=[/\\])/, homedir);
    // An editor that was started from a dock has not read the shell's profile.
    const PATH = [process.env.PATH, join(homedir(), '.local', 'bin')].filter(Boolean).join(delimiter);
    const options = { cwd: homedir(), env: { ...process.env, PATH }, windowsHide: true };
    const child = spawn(program, ['ui', '--stdio'], options) as ChildProcessWithoutNullStreams;
    const session: Session = { child, waiting: [] };
    let reason = '';
    const note = (text: string): void => {
      reason = (reason + text).slice(0, MAX_REASON_CHARS);
    };
    createInterface({ input: child.stdout }).on('line', (line) => {
      // A version manager's wrapper may print lines of its own.
      const answer = parseJson(line);
      if (isObject(answer)) session.waiting.shift()?.(answer as Answer);
    });
    child.stderr.setEncoding('utf8').on('data', note);
    child.stdin.on('error', () => child.kill());
    child.on('error', (error) => note(error.message));
    child.on('close', () => {
      if (this.session === session) this.session = undefined;
      const message = `Cannot run "${program}" (${reason.trim() || 'it ended early'}). Check the setting skillmine.path.`;
      for (const resolve of session.waiting.splice(0)) resolve({ error: 'unreachable', message });
    });
    return session;
  }
}
