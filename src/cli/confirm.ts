import { createInterface as createLineReader } from 'node:readline';
import { createInterface } from 'node:readline/promises';
import { warn } from './output.js';

/** Asks a yes-or-no question on the terminal. Anything but a yes is a no. */
export async function confirm(notice: string, question: string): Promise<boolean> {
  warn(notice);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Exit on Ctrl-C, so that it is not stored as a "no".
  terminal.on('SIGINT', () => process.exit(130));
  try {
    return /^y(?:es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}

/** Null on Ctrl-C or Ctrl-D. */
export function askLine(question: string): Promise<string | null> {
  const terminal = createLineReader({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    let answer: string | null = null;
    terminal.on('close', () => {
      if (answer === null) process.stdout.write('\n');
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
