import { createInterface } from 'node:readline';
import type { Host } from '../core/host.js';
import { isInteractive, warn } from './output.js';

/** What agents set for the commands that they run. */
const AGENT_VARIABLE =
  /^(?:AI_AGENT|CLAUDECODE|CLAUDE_CODE_SESSION_ID|CODEX_(?:CI|THREAD_ID|SESSION_ID|SANDBOX\w*)|CURSOR_AGENT|GEMINI_CLI|OPENCODE|PI_CODING_AGENT|COPILOT_CLI|CLINE_ACTIVE|SKILLMINE_CHILD)$/;

/** A terminal alone does not show it: an agent can make one, and type into it. */
export function isPersonPresent({ env }: Host): boolean {
  return isInteractive() && !Object.keys(env).some((name) => env[name] && AGENT_VARIABLE.test(name));
}

/** Anything but a yes is a no. Null on Ctrl-D, which is no answer. Ctrl-C ends the command. */
export async function confirm(notice: string, question: string): Promise<boolean | null> {
  warn(notice);
  const line = await askLine(`${question} [y/N] `, process.stderr, () => process.exit(130));
  return line === null ? null : /^y(?:es)?$/i.test(line);
}

/** Null on Ctrl-D, and on Ctrl-C unless `onInterrupt` handles that. */
export function askLine(
  question: string,
  output: NodeJS.WriteStream = process.stdout,
  onInterrupt?: () => void,
): Promise<string | null> {
  const terminal = createInterface({ input: process.stdin, output });
  if (onInterrupt) terminal.on('SIGINT', onInterrupt);
  return new Promise((resolve) => {
    let answer: string | null = null;
    terminal.on('close', () => {
      if (answer === null) output.write('\n');
      resolve(answer);
    });
    terminal.question(question, (line) => {
      answer = line.trim();
      terminal.close();
    });
  });
}

/** Waits for one of these keys. Null on Ctrl-C or Ctrl-D, or when the terminal is gone. */
export function readKey(keys: string): Promise<string | null> {
  const { stdin } = process;
  if (stdin.readableEnded) return Promise.resolve(null);
  return new Promise((resolve) => {
    const finish = (key: string | null): void => {
      stdin.off('data', onData).off('end', onEnd).pause();
      if (!stdin.readableEnded) stdin.setRawMode(false);
      resolve(key);
    };
    const onEnd = (): void => finish(null);
    // Several characters at once are a paste or an arrow key, and must decide nothing.
    const onData = (chunk: Buffer): void => {
      const key = chunk.toString().trim().toLowerCase();
      if (key === '\u0003' || key === '\u0004') finish(null);
      else if (key.length === 1 && keys.includes(key)) finish(key);
    };
    stdin.setRawMode(true).on('data', onData).on('end', onEnd).resume();
  });
}
