// From what a model wrote to an edit that waits for the queue. Code checks its old text and its evidence.

import { basename } from 'node:path';
import type { Evidence } from '../../../state/generated/candidate.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal, ProposalItem } from '../../../state/generated/proposal.js';
import { type Candidate, isMined, isUndecided, type Mined, type Proposed } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { citesUser } from '../../core/eligibility.js';
import { provenanceOf, whenceOf } from '../../core/material.js';
import type { Moment } from '../../core/moment.js';
import type { Turn } from '../../core/theme.js';
import { knownProjects } from '../../read/project/known.js';
import { partitionOf } from '../../read/project/projects.js';
import { getCandidate, listProposals, saveCandidates } from '../../store/candidates.js';
import { activeLessonsNamed, getLesson, listLessons } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { lineOfOnly } from '../../text/replace.js';
import { conceptsOf } from '../../text/terms.js';
import type { Gate } from '../backends/gate.js';
import type { Part } from '../prompt.js';
import type { DraftEdit } from '../reply.js';
import { createVerifier } from '../score/evidence.js';
import type { Paragraph } from '../written.js';
import { fileEdit, keyOf, type Offer, placesOf, proposalOf, targetOf } from './offer.js';

const FORBIDDEN_MARKS = /\[REDACTED|<!-- skillmine:/;

/** What a prompt shows that an edit may change. */
export interface Shown {
  input: Part;
  paragraphs?: Paragraph[];
  /** By the id of a failure's moment, the digest of the paragraph that caused it. */
  causes?: Map<string, string | undefined>;
}

/** Who wrote a draft or an edit, and when. `moments` are all that they saw, as they saw it. */
export interface Authoring {
  moments: Moment[];
  backend: string;
  now: number;
}

/** The `edits` of a reply. Returns how many were kept. */
export function admitEdits({ store, redact }: Gate, edits: DraftEdit[], job: Shown, call: Authoring): number {
  const verify = createVerifier(call.moments);
  const offerOf = ({ file, old, new: added, why, evidence: quotes }: DraftEdit): Offer | null => {
    const { evidence } = verify(quotes);
    const holding = (job.paragraphs ?? []).filter(({ text }) => text.includes(old));
    const paragraph = holding.find((each) => basename(each.file) === basename(file)) ?? holding[0];
    if (paragraph) {
      // Tool output is anybody's text, so errors alone may change only the paragraph that caused them.
      const isCause = evidence.some(({ moment = '' }) => job.causes?.get(moment) === paragraph.digest);
      const offer =
        (citesUser({ evidence }) || isCause) && fileEdit(paragraph.own, { removed: old, added }, why, evidence);
      return offer ? { ...offer, also_from: paragraph.material.flatMap(({ from }) => from.map(whenceOf)) } : null;
    }
    const lesson = listLessons(store, { status: 'active' }).find(
      ({ body }) => lineOfOnly(body, old) && job.input.text.includes(`<lesson>\n${redact(body)}\n`),
    );
    if (!lesson || !mayChange(store, lesson, evidence)) return null;
    return lessonEdit(store, lesson, [{ target: 0, field: 'body', removed: old, added }], why, evidence);
  };
  return edits.flatMap((edit) => offerOf(edit) ?? []).filter((offer) => save(store, offer, call)).length;
}

/**
 * Offers a draft as an edit to the installed lesson that it is named after, or that it `rewrites` or `duplicates`. Null if
 * there is no such lesson.
 */
export function admitAsEdit(
  store: Store,
  fresh: Mined,
  { rewrites, duplicates }: Record<'rewrites' | 'duplicates', Candidate | undefined>,
  call: Authoring,
): { lesson: Lesson; isOffered: boolean } | null {
  const projects = knownProjects(store.paths);
  const partitions = [...fresh.evidence.map((entry) => projects.idOf(provenanceOf(entry).project)), ''];
  const named = activeLessonsNamed(store, fresh.name);
  const lesson = [
    ...partitions.flatMap((partition) => named.filter((each) => partitionOf(projects, each) === partition)),
    ...[rewrites, duplicates].flatMap((each) => getLesson(store, each?.id ?? '') ?? []),
  ].find((each) => each.status === 'active' && partitions.includes(partitionOf(projects, each)));
  if (!lesson) return null;
  const isRewrite = lesson.id === rewrites?.id;
  // An author who did not know the lesson words it differently, which is no change.
  const [had, quoted] = [`${lesson.title}\n${lesson.body}`, fresh.evidence.map(({ quote }) => quote).join('\n')].map(
    (text) => new Set(conceptsOf(text)),
  );
  const isMeant =
    isRewrite || named.includes(lesson) || conceptsOf(fresh.body).some((word) => quoted?.has(word) && !had?.has(word));
  if (!isMeant || fresh.body === lesson.body.trim() || !(isRewrite || mayChange(store, lesson, fresh.evidence)))
    return { lesson, isOffered: false };

  const items = (['body', 'title', 'trigger', 'description'] as const)
    .filter((field) => fresh[field] !== lesson[field])
    .map((field): ProposalItem => ({ target: 0, field, removed: lesson[field], added: fresh[field] }));
  const [removed = '', added = ''] = [lesson.check, fresh.check].map((check) => JSON.stringify(check));
  if (removed && added && removed !== added) items.push({ target: 0, field: 'check', removed, added });
  const reason = fresh.outcome_reason || 'Your later sessions differ from what it says.';
  const offer = lessonEdit(store, lesson, items as Proposal['items'], reason, fresh.evidence);
  const also_from = [...(offer.also_from ?? []), ...(fresh.also_from ?? [])];
  return {
    lesson,
    isOffered: save(store, { ...offer, proposal: { ...offer.proposal, themes: fresh.themes }, also_from }, call),
  };
}

/** What came from the user gives way only to their own words. */
function mayChange(store: Store, { id }: Lesson, evidence: Evidence[]): boolean {
  const source = getCandidate(store, id);
  return citesUser({ evidence }) || (evidence.length > 0 && isMined(source) && !citesUser(source));
}

function lessonEdit(
  store: Store,
  lesson: Lesson,
  items: Proposal['items'],
  reason: string,
  evidence: Evidence[],
): Offer {
  // It holds the lesson's text, so it must go when that is forgotten.
  const { evidence: quoted = [], also_from: others = [] } = getCandidate(store, lesson.id) ?? {};
  const sources = [...quoted, ...others].map((entry) => whenceOf(provenanceOf(entry)));
  return {
    title: `Edit ${lesson.name}`,
    proposal: { kind: 'edit', reason, targets: [targetOf(lesson)], items, basis: [] },
    lesson,
    evidence,
    also_from: sources,
  };
}

/** It waits in scratch. A later edit of the same text takes its place, unless the user has worked on this one. */
function save(store: Store, given: Offer, { moments, backend, now }: Authoring): boolean {
  const { proposal, evidence = [] } = given;
  const { items } = proposal;
  if (items[0].added === items[0].removed || items.some(({ added }) => FORBIDDEN_MARKS.test(added))) return false;
  const cited = moments.filter(({ id }) => evidence.some(({ moment }) => moment === id));
  const basis = [...new Set(cited.flatMap((moment) => (moment as Partial<Turn>).themes ?? []))];
  const offer = { ...given, proposal: { ...proposal, basis } };
  const fresh = proposalOf(store, offer, now);
  const others = listProposals(store).filter(
    (each) => each.proposal.kind === 'edit' && placesOf(each.proposal)[0] === placesOf(proposal)[0],
  );
  const open = others.find((each) => each.key === keyOf(offer) && isUndecided(each));
  if (open?.edited || others.some((each) => isSettled(fresh, each))) return false;
  const id = open?.id ?? digest(fresh.id, others.length).slice(0, fresh.id.length);
  saveCandidates(store, [{ ...fresh, id, status: open?.status ?? 'scratch', source: { ...fresh.source, backend } }]);
  return true;
}

/** Whether the user has decided on this edit already, in whatever words. `earlier` is to the same lesson or file. */
function isSettled(edit: Proposed, earlier: Proposed): boolean {
  const [[item], [old]] = [edit.proposal.items, earlier.proposal.items];
  const overlaps = (text: string): boolean =>
    text !== '' && (text.includes(item.removed) || item.removed.includes(text));
  const { basis, targets } = edit.proposal;
  if (earlier.status === 'installed') {
    const hasNews = edit.evidence.some(({ time }) => Date.parse(time ?? '') > Date.parse(earlier.created));
    return targets[0].path !== undefined && overlaps(old.added) && !hasNews;
  }
  if (earlier.status !== 'rejected') return false;
  if (!citesUser(edit)) return overlaps(old.removed);

  // The sorter says whether it is the same wish. The theme of a job also takes in new steps, so there words decide.
  const isJob = targets[0].lesson !== undefined && (targets[0].form === 'command' || targets[0].form === 'skill');
  if (!isJob && basis.length > 0 && basis.every((id) => earlier.proposal.basis.includes(id))) return true;
  const [said, adds] = [wordsQuoted(earlier), wordsAdded(edit)];
  const wish = wordsAdded(earlier).filter((word) => said.includes(word));
  return (
    wordsQuoted(edit).every((word) => said.includes(word)) ||
    2 * wish.filter((word) => adds.includes(word)).length > wish.length
  );
}

function wordsQuoted({ evidence }: Proposed): string[] {
  return evidence.flatMap(({ quote }) => conceptsOf(quote));
}

function wordsAdded({ proposal: { items } }: Proposed): string[] {
  const had = new Set(conceptsOf(items[0].removed));
  return [...new Set(conceptsOf(items[0].added))].filter((word) => !had.has(word));
}
