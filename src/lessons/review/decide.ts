// The one way by which a decision reaches the disk, so that no surface can get around the risk gate.

import { randomUUID } from 'node:crypto';
import type { Decision } from '../../../state/generated/decision.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import { syncToolHooks } from '../../agents/connect/tool-hooks.js';
import { SKILL_FILE } from '../../agents/forms/skill.js';
import { toRecord } from '../../core/candidate.js';
import { UsageError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { keyLessonsForRecall } from '../../find/themes/record.js';
import { getCandidate } from '../../store/candidates.js';
import { ConflictError, checkChange } from '../../store/changes.js';
import { commit } from '../../store/commit.js';
import type { Store } from '../../store/store.js';
import { newRisks, outcomeOf, type Plan } from './plan.js';
import { shownOf } from './preview.js';
import { labelsOf, RiskError } from './risks.js';

const MAX_COMMENT_CHARS = 4000;

export interface DecideOptions {
  comment?: string | undefined;
  acknowledgeRisk?: boolean | undefined;
  /** The `digest` of the preview that the person saw. If anything differs by now, nothing is done. */
  previewed?: string | undefined;
}

interface Decided {
  decision: Decision;
  lessons: Lesson[];
  notices: string[];
}

/** Does all of it or none. Call it inside the `store.write` in which the plan was drawn up. */
export function decide(store: Store, workspace: Workspace, plan: Plan, options: DecideOptions = {}): Decided {
  const { action, subject, candidates = [], changes: foreign = [], undoes, theme } = plan;
  const { comment = '', previewed } = options;
  if (comment.length > MAX_COMMENT_CHARS)
    throw new UsageError(`A comment may have ${MAX_COMMENT_CHARS} characters at most.`);
  return store.write(() => {
    if (plan.obstacle) throw plan.obstacle;
    if (previewed !== undefined && previewed !== shownOf(store, workspace, plan).digest)
      throw new ConflictError('It has changed since it was shown. Look at it again.');
    // An undo needs no lint, since it only restores text that was approved before.
    const findings = undoes ? [] : newRisks(store, plan);
    const risk = labelsOf(findings);
    if (risk.length > 0 && !options.acknowledgeRisk) throw new RiskError(subject.id, findings);

    const { lessons, changes, notices } = outcomeOf(store, workspace, plan);
    const [lesson] = lessons;
    const candidate = candidates.find(({ id }) => id === subject.id) ?? getCandidate(store, subject.id);
    const decision: Decision = {
      v: 1,
      decision: randomUUID(),
      id: subject.id,
      key: candidate?.key ?? subject.name,
      name: subject.name,
      action,
      path: (lesson && mainPath(lesson)) ?? foreign[0]?.path ?? null,
      comment,
      edited: candidate?.edited === true,
      risk,
      acknowledged_risk: risk,
      score: candidate ? toRecord(candidate).score : null,
      ts: new Date(workspace.host.now()).toISOString(),
      ...(lesson && { form: lesson.form, scope: lesson.scope }),
      ...(undoes && { undoes: undoes.decision }),
      ...(theme && { theme }),
      candidates: candidates.map(({ id }) => ({ id, was: getCandidate(store, id)?.status ?? 'scratch' })),
      lessons: lessons.map(({ id, revision }) => ({ id, revision })),
      ...(foreign.length > 0 && !undoes && { files: foreign.map(checkChange) }),
      // No revision says what was on disk before a mend, so the decision keeps that for its undo.
      ...(action === 'mend' && { files: changes.map(checkChange) }),
    };
    const marked = undoes ? candidates : candidates.map((each) => ({ ...each, decision: decision.decision }));
    commit(store, { decision, lessons, candidates: marked, changes });
    if (lessons.length > 0 || undoes) keyLessonsForRecall(store);
    const unwired = lessons.length > 0 ? syncToolHooks(workspace) : [];
    return { decision, lessons, notices: [...notices, ...unwired] };
  });
}

function mainPath({ name, targets }: Lesson): string | undefined {
  return (targets.find(({ path }) => path.replaceAll('\\', '/').endsWith(`/${name}/${SKILL_FILE}`)) ?? targets[0])
    ?.path;
}
