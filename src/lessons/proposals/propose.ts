// Brings the proposals in the queue into line with what is measured. It applies none, and calls no model.

import { Instructions } from '../../agents/instructions/written.js';
import type { Proposed } from '../../core/candidate.js';
import { groupBy } from '../../core/group.js';
import type { Workspace } from '../../core/workspace.js';
import { keyOf, type Offer, placesOf, proposalOf } from '../../mine/edit/offer.js';
import { knownProjects } from '../../read/project/known.js';
import { countCandidates, getCandidate, listProposals, saveCandidates } from '../../store/candidates.js';
import { setMeta } from '../../store/meta.js';
import type { Store } from '../../store/store.js';
import { createRedactor } from '../../text/redact/redact.js';
import { gatherRecords } from '../report/records.js';
import { attempt, outcomeOf } from '../review/plan.js';
import { planProposal, UnchangedError, whyStale } from '../review/proposal.js';
import { findOverlaps, offerMerge } from './merge.js';
import { offerArchive, offerCheck, offerRule, offerToGiveWay, offerWidening } from './upkeep.js';
import { offerLines } from './written.js';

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
    const free = workspace.config.max_pending - countCandidates(store).pending;
    const made = known
      .filter((each) => each.status === 'scratch' && isModelEdit(each) && isSound(store, workspace, each))
      .map(
        ({ proposal: { withdrawn: _, ...proposal }, ...edit }): Proposed => ({ ...edit, proposal, status: 'pending' }),
      );
    // One at a time for each target, since applying one makes the others stale. Edits in one file do not.
    const placesTaken = ({ proposal, key }: Pick<Proposed, 'proposal' | 'key'>): string[] =>
      proposal.kind === 'edit' && proposal.targets[0].path ? [key] : placesOf(proposal);
    const taken = new Set([...pending, ...made].flatMap(placesTaken));
    const most = Math.min(free, MAX_PENDING_PROPOSALS - pending.length);
    let waits = made.splice(Math.max(0, free)).length > 0;
    for (const [key, offer] of offers) {
      const weighed = new Set(decided.get(key)?.flatMap(({ proposal }) => proposal.basis));
      const places = placesTaken({ ...offer, key });
      if (offer.proposal.basis.every((id) => weighed.has(id)) || places.some((place) => taken.has(place))) continue;
      const candidate = withEarlierEdits(store, proposalOf(store, offer, workspace.host.now()));
      if (!isSound(store, workspace, candidate)) continue;
      waits ||= made.length >= most;
      if (waits) break;
      for (const place of places) taken.add(place);
      made.push(candidate);
    }
    saveCandidates(store, made);
    setMeta(store, 'proposal_waits', waits);
    return made.length;
  });
}

/** It was paid for and cannot be derived again, so it stands for as long as its old text does. */
function isModelEdit({ proposal, source }: Proposed): boolean {
  return proposal.kind === 'edit' && source.backend !== 'upkeep';
}

function isSound(store: Store, workspace: Workspace, candidate: Proposed): boolean {
  const outcome = attempt(() => outcomeOf(store, workspace, planProposal(store, workspace, candidate)));
  return !(outcome instanceof Error) || outcome instanceof UnchangedError;
}

/** The most pressing first. */
function listOffers(store: Store, workspace: Workspace): Offer[] {
  const records = gatherRecords(store, workspace);
  const byId = new Map(records.map((record) => [record.lesson.id, record]));
  const lessons = records.map(({ lesson }) => lesson);
  const overlaps = findOverlaps(lessons, knownProjects(store.paths));
  const now = workspace.host.now();
  // Redacted, so that no secret is copied into the queue.
  const instructions = new Instructions(store, workspace, createRedactor(workspace.config));
  const rules = records.flatMap((record) => offerRule(record, now));
  const isCorrected = ({ proposal }: Offer): boolean => proposal.basis.length > 1;
  return [
    ...offerLines(store, workspace, instructions),
    ...records.flatMap((record) => offerCheck(store, workspace, record)),
    ...lessons.flatMap((lesson) => offerToGiveWay(store, instructions, lesson)),
    ...rules.filter(isCorrected),
    ...records.flatMap(offerWidening),
    ...overlaps.flatMap(([a, b, share]) => {
      const [first, second] = [byId.get(a), byId.get(b)];
      return first && second ? offerMerge(first, second, share) : [];
    }),
    ...records.flatMap((record) => offerArchive(record, now)),
    ...rules.filter((offer) => !isCorrected(offer)),
  ];
}

/** Withdraws a proposal that no longer holds. One that stays gains the new evidence, which a rejection then covers. */
function keepOrWithdraw(store: Store, candidate: Proposed, offer: Offer | undefined): Proposed[] {
  const { proposal } = candidate;
  const basis = new Set(offer?.proposal.basis);
  const stands =
    isModelEdit(candidate) || candidate.edited || (offer !== undefined && proposal.basis.every((id) => basis.has(id)));
  const withdrawn = whyStale(store, proposal) ?? (stands ? null : 'what it rested on no longer holds');
  if (withdrawn) {
    saveCandidates(store, [{ ...candidate, status: 'scratch', proposal: { ...proposal, withdrawn } }]);
    return [];
  }
  if (offer && !isModelEdit(candidate) && basis.size > proposal.basis.length) {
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
