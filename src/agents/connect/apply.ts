import { codeOf, SkillmineError } from '../../core/errors.js';
import { applyChange, type Change, checkChange } from '../../store/changes.js';

/** Makes all of the changes or none. `afterUndoing` runs if they were taken back. */
export function applyAll(changes: Change[], afterUndoing?: () => void): void {
  const reversals: Change[] = [];
  for (const change of changes) {
    try {
      const reversal = checkChange(change);
      applyChange(change);
      reversals.unshift(reversal);
    } catch (error) {
      for (const reversal of reversals) applyChange(reversal);
      afterUndoing?.();
      if (!/^(?:EACCES|EPERM|EROFS)$/.test(codeOf(error))) throw error;
      const remedy = 'Make it writable, or change it where it is managed.';
      throw new SkillmineError(`${change.path} cannot be written, so nothing was changed. ${remedy}`, { cause: error });
    }
  }
}
