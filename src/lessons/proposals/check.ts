// Offers a check for a lesson that the user still has to repeat.
import type { Proposal } from '../../../state/generated/proposal.js';
import { suggestChecks } from '../../agents/checks/suggest.js';
import { digest } from '../../core/digest.js';
import { sessionKey } from '../../core/session-key.js';
import type { Workspace } from '../../core/workspace.js';
import { type Offer, targetOf } from '../../mine/edit/offer.js';
import { knownProjects } from '../../read/project/known.js';
import { partitionOf } from '../../read/project/projects.js';
import type { Store } from '../../store/store.js';
import type { TrackRecord } from '../report/records.js';
import { correctionsSince, judgeRecord } from '../report/verdict.js';

export function offerCheck(store: Store, workspace: Workspace, record: TrackRecord): Offer[] {
  const { lesson, revised } = record;
  const { verdict, reason } = judgeRecord(record, workspace.host.now());
  if (lesson.check || verdict !== 'still corrected') return [];
  const subject = { project: partitionOf(knownProjects(workspace.paths), lesson), origins: null };
  const texts = [`${lesson.title}\n${lesson.body}`, (lesson.said ?? []).join('\n')];
  const checks = suggestChecks(store, workspace, texts, subject)
    .filter(({ unknown_in: projects }) => projects === 0)
    .map(({ check }) => check);
  if (checks.length === 0) return [];
  const proposal: Proposal = {
    kind: 'check',
    reason,
    targets: [targetOf(lesson)],
    items: [{ target: 0, field: 'check', removed: '', added: JSON.stringify(checks.length > 1 ? checks : checks[0]) }],
    basis: [digest(revised), ...new Set(correctionsSince(record, revised).map((each) => digest(sessionKey(each))))],
  };
  return [{ title: `Enforce ${lesson.name} with a check`, proposal, lesson }];
}
