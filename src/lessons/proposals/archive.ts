import type { Proposal } from '../../../state/generated/proposal.js';
import { FORMS } from '../../agents/forms/table.js';
import { digest } from '../../core/digest.js';
import { DAY_MS } from '../../core/time.js';
import { type Offer, targetOf } from '../../mine/edit/offer.js';
import { plural } from '../../text/cut.js';
import type { TrackRecord } from '../report/records.js';

/** For how long it must have been idle: if it was never used, and if it was. */
const IDLE_DAYS = { unused: 21, used: 90 };
/** A lesson does not go stale while its user is away, or at work on another project. */
const MIN_IDLE_SESSIONS = 10;

/** Rules, guards and checks are at work in every session and leave no trace when they hold, so none can look unused. */
export function offerArchive(record: TrackRecord, now: number): Offer[] {
  const { lesson, revised, sessions, loads, recalls, corrections } = record;
  if (lesson.pinned || FORMS[lesson.form].load === 'session' || lesson.response_guard || lesson.check) return [];
  const uses = [...loads, ...recalls].map(({ time }) => Date.parse(time));
  // A correction shows that it is still wanted.
  const last = [...uses, ...corrections.map(({ time }) => Date.parse(time))].reduce((a, b) => Math.max(a, b), revised);
  const idle = { days: (now - last) / DAY_MS, sessions: sessions.between(last + 1) };
  if (idle.sessions < MIN_IDLE_SESSIONS || idle.days < IDLE_DAYS[uses.length > 0 ? 'used' : 'unused']) return [];
  const proposal: Proposal = {
    kind: 'archive',
    reason: `It was not used in the last ${plural(Math.floor(idle.days), 'day')} and ${plural(idle.sessions, 'session')}.`,
    targets: [targetOf(lesson)],
    items: [{ target: 0, field: 'status', removed: 'active', added: 'archived' }],
    basis: [digest(last)],
  };
  return [{ title: `Archive ${lesson.name}, which goes unused`, proposal, lesson }];
}
