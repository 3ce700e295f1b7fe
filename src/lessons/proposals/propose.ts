import { setMeta } from '../../store/meta.js';
import { obstacleTo } from '../review/plan.js';
import { planProposal } from '../review/proposal.js';
import { offerWidening } from './widen.js';
// Brings the proposals in the queue into line with what is measured. It applies none, and calls no model.

import type { Proposed } from '../../core/candidate.js';
import { groupBy } from '../../core/group.js';
import type { Workspace } from '../../core/workspace.js';
import { knownProjects } from '../../read/project/known.js';
import { countCandidates, getCandidate, saveCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { listProposals } from '../../store/tracking.js';
import { gatherRecords } from '../report/records.js';
import { whyStale } from '../review/proposal-target.js';
import { offerArchive } from './archive.js';
import { offerCheck } from './check.js';
import { offerMerge } from './merge.js';
import { keyOf, type Offer, placesOf, proposalOf } from './offer.js';
import { findOverlaps } from './overlaps.js';
import { offerSkillPatches } from './promote.js';
import { offerRemedy } from './remedies.js';
import { offerRewordings } from './reword.js';

/** So that upkeep does not crowd new lessons out of the queue. */
const MAX_PENDING_PROPOSALS = 5;

/** Records what was observed, and returns how many proposals it queued. */
export function updateProposals(store: Store, workspace: Workspace): number {
  const offers = new Map(listOffers(store, workspace).map((offer) => [keyOf(offer), offer]));
  return store.write(() => {
    const known = listProposals(store);
    const pending = known
      .filter(({ status }) => status === 'pending')
      .flatMap((each) => keepOrWithdraw(store, each, offers.get(each.key)));
    const decided = groupBy(
      known.filter(({ status }) => status === 'installed' || status === 'rejected'),
      ({ key }) => key,
    );
    const free = Math.min(
      MAX_PENDING_PROPOSALS - pending.length,
      workspace.config.max_pending - countCandidates(store).pending,
    );
    // One at a time for each target, since applying one makes the others stale.
    const taken = new Set(pending.flatMap(({ proposal }) => placesOf(proposal)));
    const made: Proposed[] = [];
    let waits = false;
    for (const [key, offer] of offers) {
      const weighed = new Set(decided.get(key)?.flatMap(({ proposal }) => proposal.basis));
      const places = placesOf(offer.proposal);
      if (offer.proposal.basis.every((id) => weighed.has(id)) || places.some((place) => taken.has(place))) continue;
      const candidate = withEarlierEdits(store, proposalOf(store, offer, workspace.host.now()));
      if (obstacleTo(store, workspace, planProposal(store, workspace, candidate))) continue;
      waits = made.length >= free;
      if (waits) break;
      for (const place of places) taken.add(place);
      made.push(candidate);
    }
    saveCandidates(store, made);
    setMeta(store, 'proposal_waits', waits);
    return made.length;
  });
}

/** The most pressing first. */
function listOffers(store: Store, workspace: Workspace): Offer[] {
  const records = gatherRecords(store, workspace);
  const byId = new Map(records.map((record) => [record.lesson.id, record]));
  const overlaps = findOverlaps(
    records.map(({ lesson }) => lesson),
    knownProjects(store.paths),
  );
  const nearest = new Map<string, number>();
  for (const [a, b, share] of overlaps) for (const id of [a, b]) nearest.set(id, Math.max(share, nearest.get(id) ?? 0));

  const remedies = records.flatMap((record) => offerRemedy(workspace, record));
  const isCorrected = ({ proposal }: Offer): boolean => proposal.basis.length > 1;
  return [
    ...offerRewordings(store, workspace),
    ...records.flatMap((record) => offerCheck(store, workspace, record)),
    ...remedies.filter(isCorrected),
    ...records.flatMap(offerWidening),
    ...records.flatMap((record) => offerSkillPatches(store, workspace, record)),
    ...overlaps.flatMap(([a, b, share]) => {
      const [first, second] = [byId.get(a), byId.get(b)];
      return first && second ? offerMerge(first, second, share) : [];
    }),
    ...records.flatMap((record) =>
      offerArchive(store, record, nearest.get(record.lesson.id) ?? 0, workspace.host.now()),
    ),
    ...remedies.filter((offer) => !isCorrected(offer)),
  ];
}

/**
 * Withdraws a proposal that no longer holds. One that stays takes in the new evidence, so that rejecting it covers that
 * too.
 */
function keepOrWithdraw(store: Store, candidate: Proposed, offer: Offer | undefined): Proposed[] {
  const { proposal } = candidate;
  const basis = new Set(offer?.proposal.basis);
  const stands = offer !== undefined && proposal.basis.every((id) => basis.has(id));
  const withdrawn = whyStale(store, proposal) ?? (stands ? null : 'what it rested on no longer holds');
  if (withdrawn || !offer) {
    saveCandidates(store, [{ ...candidate, status: 'scratch', proposal: { ...proposal, withdrawn: withdrawn ?? '' } }]);
    return [];
  }
  if (basis.size > proposal.basis.length) {
    const { reason } = offer.proposal;
    const retell = (text: string): string => (text === proposal.reason ? reason : text);
    const texts = { description: retell(candidate.description), body: retell(candidate.body) };
    saveCandidates(store, [{ ...candidate, ...texts, proposal: { ...proposal, reason, basis: [...basis] } }]);
  }
  return [candidate];
}

/** A withdrawn proposal may come back, as when the change to its target is undone. */
function withEarlierEdits(store: Store, fresh: Proposed): Proposed {
  const earlier = getCandidate(store, fresh.id);
  if (earlier?.kind !== 'proposal' || !earlier.edited) return fresh;
  const { description, body, proposal } = earlier;
  return { ...fresh, description, body, edited: true, proposal: { ...fresh.proposal, items: proposal.items } };
}
