import { SkillmineError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import type { Store } from '../../store/store.js';
import { decide } from './decide.js';
import { resolveCandidate } from './resolve.js';

export interface Rejected {
  ok: true;
  action: 'reject';
  id: string;
  comment: string;
}

/** A rejected candidate is kept, so that its duplicates are recognised. The comment goes into later prompts. */
export function rejectCandidate(
  store: Store,
  workspace: Workspace,
  reference: string,
  { comment = '' }: { comment?: string | undefined } = {},
): Rejected {
  return store.write(() => {
    const subject = resolveCandidate(store, reference);
    const { id, status } = subject;
    if (status === 'installed' && subject.kind === 'proposal')
      throw new SkillmineError(`${id} is applied. Take it back with "skillmine review undo ${id}".`);
    if (status === 'installed')
      throw new SkillmineError(
        `${id} is installed. Take it out with "skillmine review undo ${id}" or "skillmine lessons delete ${id}".`,
      );
    // To turn down a change says nothing of the user's taste in lessons, which is learned from "reject".
    const action = subject.kind === 'proposal' ? 'dismiss' : 'reject';
    if (status !== 'rejected' || comment)
      decide(store, workspace, { action, subject, candidates: [{ ...subject, status: 'rejected' }] }, { comment });
    return { ok: true, action: 'reject', id, comment };
  });
}
