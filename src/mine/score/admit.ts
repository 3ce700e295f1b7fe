// From drafts to candidates: verify, merge with what is known, score, save.

import type { Config } from '../../../state/generated/config.js';
import type { Draft } from '../../../state/generated/draft.js';
import type { Candidate, Mined } from '../../core/candidate.js';
import { isMined } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { lackOfGrounds } from '../../core/eligibility.js';
import { whenceOf } from '../../core/material.js';
import type { Moment } from '../../core/moment.js';
import { knownProjects } from '../../read/project/known.js';
import { takeRevisedCandidates } from '../../store/backlog.js';
import { getCandidate, saveCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { admitAsEdit } from '../edit/admit.js';
import { findRelatives, recordConflicts } from './duplicates.js';
import { borrowedFrom, createVerifier, type Verified } from './evidence.js';
import { mergeDuplicate, rescored } from './merge.js';
import { lessonName } from './name.js';
import { scopeOf, withMainProject } from './scope.js';
import { scoreInStore } from './score.js';

const MAX_TAGS = 8;

export interface Admission {
  drafts: Draft[];
  /** The moments that the drafts' author saw, as it saw them. */
  moments: Moment[];
  backend: string;
  now: number;
  /** Adds the themes that a draft is about. It `replaces` the lesson that its author was shown for them. */
  tie?(candidate: Mined, draft: Draft): { tied: Mined; replaces: Candidate | undefined };
  /** Marks the drafts of one reply that are not to be believed. */
  vet?(drafted: Mined[]): Mined[];
}

export interface Admitted {
  created: number;
  merged: number;
}

/** Admitting the same drafts again changes nothing, so a crash between two writes doubles nothing. */
export function admitDrafts(store: Store, config: Config, admission: Admission): Admitted {
  const admitted: Admitted = { created: 0, merged: 0 };
  if (admission.drafts.length === 0) return admitted;
  const verify = createVerifier(admission.moments);
  const projects = knownProjects(store.paths);
  const earlier: (string | undefined)[] = [];
  const drafted = admission.drafts.map((draft): Mined => {
    const candidate = toCandidate(draft, verify(draft.evidence ?? []), admission);
    const { tied, replaces } = admission.tie?.(candidate, draft) ?? { tied: candidate };
    // Of two drafts for one theme, the first is the rewrite.
    earlier.push(earlier.includes(replaces?.id) ? undefined : replaces?.id);
    return { ...withMainProject(projects, tied), scope: scopeOf(projects, tied) };
  });
  store.write(() => {
    for (const [at, fresh] of (admission.vet?.(drafted) ?? drafted).entries()) {
      const relatives = findRelatives(store, config, fresh);
      const rewritten = getCandidate(store, earlier[at] ?? '');
      const duplicates = rewritten ? [rewritten] : relatives.duplicates;
      const opposites = relatives.opposites.filter(({ id }) => id !== rewritten?.id);
      const rejected = duplicates.find((each) => each.status === 'rejected');
      const open = duplicates.filter(
        (each) =>
          each.status !== 'rejected' &&
          (!rejected || (isMined(each) && each.repeats_rejected) || each.status !== 'scratch'),
      );
      // A duplicate of an installed lesson shows that the lesson is not working, so that is where it must be counted.
      const known =
        open.find((each) => each.status === 'installed') ?? open.find((each) => !lackOfGrounds(each)) ?? open[0];
      const isBelieved =
        admission.backend !== 'rules' &&
        !lackOfGrounds(fresh) &&
        (fresh.signals.llm_confidence ?? 0) >= config.min_confidence;
      const edit = isBelieved && admitAsEdit(store, fresh, { rewrites: rewritten, duplicates: known }, admission);
      if (edit) admitted.created += Number(edit.isOffered);
      // What contradicts a lesson is no evidence for it, and no second lesson.
      if (edit && edit.lesson.id !== known?.id) continue;
      const candidate = known
        ? mergeDuplicate(projects, known, fresh, known === rewritten)
        : asNew(store, fresh, rejected);
      if (candidate) {
        saveCandidates(store, [rescored(store, candidate)]);
        admitted[known ? 'merged' : 'created'] += 1;
      }
      recordConflicts(store, (candidate ?? known ?? fresh).id, opposites);
    }
  });
  return admitted;
}

/** Feedback that comes after a task was mined still counts, and costs no call. */
export function applyLateFeedback(store: Store): void {
  store.write(() => {
    const cited = takeRevisedCandidates(store).flatMap((id) => getCandidate(store, id) ?? []);
    const undecided = cited.filter(isMined).filter(({ status }) => status === 'scratch' || status === 'pending');
    const changed = undecided.flatMap((candidate) => {
      const scored = scoreInStore(store, candidate);
      return scored.signals.measured_outcome === candidate.signals.measured_outcome ? [] : [scored];
    });
    saveCandidates(store, changed);
  });
}

export function toCandidate(
  draft: Draft,
  { evidence, missing }: Verified,
  { backend, moments, now }: Omit<Admission, 'drafts'>,
): Mined {
  const name = lessonName(draft.name, draft.title);
  const [first] = evidence;
  const borrowed = borrowedFrom(draft, evidence, moments);
  return {
    kind: 'mined',
    id: digest(name, draft.body).slice(0, 12),
    key: name,
    created: new Date(now).toISOString(),
    name,
    category: draft.category,
    title: draft.title,
    description: draft.description,
    trigger: draft.trigger ?? '',
    body: draft.body,
    tags: [...new Set(draft.tags)].slice(0, MAX_TAGS),
    scope: draft.scope ?? 'global',
    ...(draft.form && { form: draft.form }),
    ...(draft.check && { check: draft.check }),
    trace_outcome: draft.trace_outcome ?? 'meh',
    outcome_reason: draft.outcome_reason ?? '',
    score: { confidence: 0, utility: 0, outcome_quality: 0, composite: 0 },
    signals: { llm_confidence: draft.llm_confidence, llm_utility: draft.llm_utility, quotes_missing: missing },
    source: {
      project: first?.project ?? '',
      project_id: first?.project_id ?? '',
      agent: first?.agent ?? '',
      session_id: first?.session_id ?? '',
      segment: moments.find((moment) => moment.id === first?.moment)?.task ?? '',
      backend,
    },
    status: 'scratch',
    surfaced: false,
    occurrences: 0,
    evidence,
    ...(borrowed.length > 0 && { also_from: borrowed.map(whenceOf) }),
  };
}

function asNew(store: Store, fresh: Mined, rejected: Candidate | undefined): Mined | null {
  const id = getCandidate(store, fresh.id)
    ? digest(fresh.id, fresh.title, rejected?.id ?? '').slice(0, fresh.id.length)
    : fresh.id;
  if (getCandidate(store, id)) return null;
  return rejected ? { ...fresh, id, repeats_rejected: rejected.id } : { ...fresh, id };
}
