import type { Checks } from '../../state/generated/candidate.js';
import type { Check } from '../../state/generated/check.js';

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
