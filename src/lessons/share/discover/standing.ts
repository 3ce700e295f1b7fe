// Rates an outside skill by the outcomes of the tasks that used it on this machine, and not by its install count.

import type { Outcomes } from '../../../../state/generated/observation.js';
import { FORMS } from '../../../agents/forms/table.js';
import type { Workspace } from '../../../core/workspace.js';
import { listCandidates } from '../../../store/candidates.js';
import type { Store } from '../../../store/store.js';
import { reportEffects } from '../../report/report.js';

const PROVEN_FROM = 0.75;
const GRADUATES = { confidence: 0.85, uses: 5, successRate: 0.8 };

interface Standing {
  standing: 'unproven' | 'proven' | 'graduated';
  confidence: number;
  /** Tasks that it was loaded in or injected into, and how many of those went well. */
  uses: number;
  successes: number;
}

export interface InstalledSkill extends Standing {
  id: string;
  name: string;
  url: string;
  commit: string;
}

/** One success and one failure are assumed beforehand, and a task with no signal counts half. */
export function standingOf({ success, meh, failure }: Outcomes): Standing {
  const uses = success + meh + failure;
  const confidence = (success + meh / 2 + 1) / (uses + 2);
  const graduates =
    confidence >= GRADUATES.confidence && uses >= GRADUATES.uses && success / uses >= GRADUATES.successRate;
  const standing = graduates ? 'graduated' : confidence >= PROVEN_FROM ? 'proven' : 'unproven';
  return { standing, confidence: Math.round(confidence * 1000) / 1000, uses, successes: success };
}

/** The active lessons that came from outside. Standing is worked out afresh, so it can be lost again. */
export function listInstalledSkills(store: Store, workspace: Workspace): InstalledSkill[] {
  const origins = new Map(
    listCandidates(store, 'installed').flatMap((each) => (each.kind === 'outside' ? [[each.id, each.community]] : [])),
  );
  if (origins.size === 0) return [];
  return reportEffects(store, workspace).flatMap(({ id, name, form, outcomes }) => {
    const origin = origins.get(id);
    // A rule is in every task's context, so no task is a use of it.
    const used = FORMS[form].load === 'session' ? { success: 0, meh: 0, failure: 0 } : outcomes;
    return origin ? [{ id, name, url: origin.url, commit: origin.commit, ...standingOf(used) }] : [];
  });
}
