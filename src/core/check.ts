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
export function describeCheck(check: Check): string {
  const { forbid, forbid_edit: files, forbid_text: text, require, before, action = 'block' } = check;
  const where = check.package ? ` in \`${check.package}\`` : '';
  const unmet = `\`${require}\` has passed since the last edit${where}`;
  if (before === STOP)
    return action === 'warn'
      ? `Tells you when the agent has edited files and stops before ${unmet}.`
      : `Sends the agent back, twice at most, when it has edited files and stops before ${unmet}.`;
  const verb = { block: 'Blocks', ask: 'Asks you before', warn: 'Warns the agent about' }[action];
  if (files) return `${verb} edits to \`${files}\`${where}.`;
  if (text) return `${verb} edits that add \`${text}\`${check.in ? ` to \`${check.in}\`` : ''}${where}.`;
  return forbid ? `${verb} \`${forbid}\`${where}.` : `${verb} \`${before}\` unless ${unmet}.`;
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
  lesson: Lesson;
}

/**
 * What a tool call means for one `require` check. `key` is a hash of the check and the working tree. A `hidden` run
 * is one whose exit status a pipe or a later command hides.
 */
export type CheckStep = [does: 'edit' | 'run' | 'hidden', key: string];

/** One line of what the checks remember of a session. It holds hashes and ids, and no text. */
export type CheckNote =
  | { kind: 'edited' | 'passed'; key: string }
  | { kind: 'started'; call: string; steps: CheckStep[] }
  | { kind: 'backgrounded'; call: string; task: string }
  | { kind: 'finished'; call: string }
  | { kind: 'new turn' | 'stopped' | 'sent back' };
