import type { Command, Option } from 'commander';
import type { Workspace } from '../core/workspace.js';
import { RiskError } from '../lessons/review/risks.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { describeFinding } from './candidate-text.js';
import { type Flags, JSON_FLAG } from './flags.js';
import { printNext, type Step } from './next.js';
import { print, printJson, wantsJson, warn } from './output.js';
import { openWorkspace, readWhatIsNew } from './workspace.js';

const RISKY = 3;

/** Both functions get the command's arguments, and then its flags. */
interface Answering<T> {
  work(store: Store, workspace: Workspace, ...args: never[]): T | Promise<T>;
  describe(value: T, ...args: never[]): string;
  /** The first of these steps that is still to do is named last. */
  next?: Step[];
  /** Read the new transcripts first. */
  readsFirst?: boolean;
}

export type AnsweringCommand<T> = Answering<T> & { options?: Option[]; isDefault?: boolean };

export function addAnswering<T>(
  parent: Command,
  usage: string,
  description: string,
  { options = [], isDefault, ...answering }: AnsweringCommand<T>,
): Command {
  const command = parent.command(usage, { isDefault }).description(description);
  for (const option of [...options, JSON_FLAG]) command.addOption(option);
  return command.action(() => answer(command.opts(), answering, command.processedArgs));
}

export async function answer<T>(
  flags: Flags,
  { work, describe, next, readsFirst }: Answering<T>,
  given: unknown[] = [],
): Promise<void> {
  const args = [...given, flags] as never[];
  const workspace = openWorkspace();
  if (readsFirst) await readWhatIsNew(workspace);
  try {
    const value = await withStore(workspace, (store) => work(store, workspace, ...args));
    if (wantsJson(flags)) return printJson(value);
    print(describe(value, ...args));
    if (next) await printNext(workspace, next);
  } catch (error) {
    if (!(error instanceof RiskError)) throw error;
    const { id, risk, findings } = error;
    const hint = 'Edit these lines out, or read them and add --acknowledge-risk.';
    warn([error.message, ...findings.map(describeFinding), hint].join('\n'));
    if (wantsJson(flags)) printJson({ error: 'risky', id, risk, hint, findings });
    process.exitCode = RISKY;
  }
}

/** The result of a change that has only an id to report. */
export function done(action: string, id: string): { ok: true; action: string; id: string } {
  return { ok: true, action, id };
}
