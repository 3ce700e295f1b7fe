import type { Proposal } from '../../../state/generated/proposal.js';
import { FORMS } from '../../agents/forms/table.js';
import { isMined } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { DAY_MS } from '../../core/time.js';
import { getCandidate } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';
import type { TrackRecord } from '../report/records.js';
import { targetOf } from '../review/proposal-target.js';
import type { Offer } from './offer.js';

const WEIGHTS = { use: 0.3, replay: 0.4, recency: 0.2, distinctness: 0.1 };
const STALE_BELOW = 0.35;
const GRACE_DAYS = 14;
const RECENCY_DAYS = 30;
const USE_DAYS = 90;
const FULL_USE = 5;
/** A lesson does not go stale while its user is away, or at work on another project. */
const MIN_IDLE_SESSIONS = 10;

/** Rules, guards and checks are at work in every session and leave no trace when they hold, so none can look unused. */
export function offerArchive(store: Store, record: TrackRecord, overlap: number, now: number): Offer[] {
  const { lesson, revised, sessions, loads, recalls, corrections } = record;
  if (
    lesson.pinned ||
    FORMS[lesson.form].load === 'session' ||
    lesson.response_guard ||
    lesson.check ||
    now - revised < GRACE_DAYS * DAY_MS
  )
    return [];
  const uses = [...loads, ...recalls].map(({ time }) => Date.parse(time));
  // A correction shows that it is still wanted.
  const last = [...uses, ...corrections.map(({ time }) => Date.parse(time))].reduce((a, b) => Math.max(a, b), revised);
  const idle = { days: (now - last) / DAY_MS, sessions: sessions.between(last + 1) };
  if (idle.sessions < MIN_IDLE_SESSIONS) return [];

  const source = getCandidate(store, lesson.id);
  const { cases = 0, wins = 0, losses = 0 } = (isMined(source) && source.replay) || {};
  const score =
    WEIGHTS.use * Math.min(1, uses.filter((time) => now - time < USE_DAYS * DAY_MS).length / FULL_USE) +
    WEIGHTS.replay * (0.5 + (wins - losses) / (2 * Math.max(1, cases))) +
    WEIGHTS.recency * Math.max(0, 1 - idle.days / RECENCY_DAYS) +
    WEIGHTS.distinctness * (1 - overlap);
  if (score >= STALE_BELOW) return [];
  const proposal: Proposal = {
    kind: 'archive',
    reason:
      `It was not used in the last ${plural(idle.sessions, 'session')}. ` +
      `Its upkeep score is ${(Math.floor(score * 100 + 1e-9) / 100).toFixed(2)}, and under ${STALE_BELOW} counts as stale.`,
    targets: [targetOf(lesson)],
    items: [{ target: 0, field: 'status', removed: 'active', added: 'archived' }],
    basis: [digest(last)],
  };
  return [{ title: `Archive ${lesson.name}, which goes unused`, proposal, lesson }];
}
