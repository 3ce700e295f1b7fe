import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal } from '../../../state/generated/proposal.js';
import { FORMS } from '../../agents/forms/table.js';
import { digest } from '../../core/digest.js';
import { sessionKey } from '../../core/session-key.js';
import { type Offer, targetOf } from '../../mine/edit/offer.js';
import type { TrackRecord } from '../report/records.js';
import { correctionsSince, judgeRecord } from '../report/verdict.js';
import { suitsRule } from '../review/suggest.js';

/** For a lesson that the agent did not read: at all, or where the user had to say it again. */
export function offerRule(record: TrackRecord, now: number): Offer[] {
  const { lesson, revised, loads, recalls } = record;
  const { verdict, reason } = judgeRecord(record, now);
  const isCorrected = verdict === 'still corrected';
  if ((!isCorrected && verdict !== 'never loaded') || !mayBeRule(lesson)) return [];
  const corrected = correctionsSince(record, revised).map(sessionKey);
  if ([...loads, ...recalls].some((each) => corrected.includes(sessionKey(each)))) return [];
  const proposal: Proposal = {
    kind: 'make_rule',
    reason: isCorrected ? `${reason} The lesson was not loaded there.` : reason,
    targets: [targetOf(lesson)],
    items: [{ target: 0, field: 'form', removed: lesson.form, added: 'rule' }],
    basis: [digest(revised), ...new Set(corrected.map((key) => digest(key)))],
  };
  return [{ title: `Make ${lesson.name} a rule, which is always in context`, lesson, proposal }];
}

function mayBeRule(lesson: Lesson): boolean {
  const { form, files = [], memory = {} } = lesson;
  // A rule cannot be a draft or be limited to some skills, so a memory with such limits stays a memory.
  const isLimited =
    memory.confidence === 'draft' ||
    memory.confidence === 'deprecated' ||
    [memory.skills, memory.compatible_skills, memory.excluded_skills].some((list) => list?.length);
  return FORMS[form].load !== 'session' && suitsRule(lesson) && !isLimited && files.length === 0;
}
