import type { Checks } from '../../state/generated/candidate.js';
import type { Check } from '../../state/generated/check.js';
import type { Lesson } from '../../state/generated/lesson.js';

export type { Check, Checks };

/** As the `before` of a check: the end of the agent's turn. */
export const STOP = 'stop';

/** A lesson carries one check, a list of them, or none. */
export function checksOf({ check }: { check?: Checks | null | undefined }): Check[] {
  return [check ?? []].flat();
}

/** One sentence. Commands and paths stand in backticks. */
export function describeCheck({ forbid, forbid_edit: files, require, before, action = 'block' }: Check): string {
  const unmet = `\`${require}\` has passed since the last edit`;
  if (before === STOP)
    return action === 'warn'
      ? `Tells you when the agent has edited files and stops before ${unmet}.`
      : `Sends the agent back, twice at most, when it has edited files and stops before ${unmet}.`;
  const verb = { block: 'Blocks', ask: 'Asks you before', warn: 'Warns the agent about' }[action];
  if (files) return `${verb} edits to \`${files}\`.`;
  return forbid ? `${verb} \`${forbid}\`.` : `${verb} \`${before}\` unless ${unmet}.`;
}

/** Whether hooks act on this lesson. */
export function isInForce({ status, memory }: Lesson): boolean {
  return status === 'active' && memory?.confidence !== 'draft' && memory?.confidence !== 'deprecated';
}

/** A check of an approved lesson, with all that a hook needs to enforce it. */
export interface CheckInForce {
  check: Check;
  /** The id of the project that it is limited to, and that project's folder. Both are '' if it holds everywhere. */
  project: string;
  folder: string;
  lesson: { id: string; name: string; text: string };
}

/** What the checks remember of one session. The entries are hashes of a folder and a required command. */
export interface Debts {
  /** An edit adds an entry, and a pass takes it out. */
  session: Set<string>;
  /** The same for checks at the stop. It is emptied when the user speaks. */
  turn: Set<string>;
  /** Times that a stop was refused since the user spoke. */
  sentBack: number;
}

export function noDebts(): Debts {
  return { session: new Set(), turn: new Set(), sentBack: 0 };
}
