// From drafts to candidates: verify, merge with what is known, score, save.

import type { Draft } from '../../../state/generated/draft.js';
import { type Candidate, isMined, isUndecided, type Mined } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { lackOfGrounds } from '../../core/eligibility.js';
import { groupBy } from '../../core/group.js';
import { whenceOf } from '../../core/material.js';
import type { Moment } from '../../core/moment.js';
import { contextOf } from '../../find/context/context.js';
import { knownProjects } from '../../read/project/known.js';
import { takeRevisedCandidates } from '../../store/backlog.js';
import { getCandidate, saveCandidates } from '../../store/candidates.js';
import { copiesOfSequence } from '../../store/sequences.js';
import { getDomains, getTask } from '../../store/sessions.js';
import type { Store } from '../../store/store.js';
import type { Gate } from '../backends/gate.js';
import { type Authoring, admitAsEdit } from '../edit/admit.js';
import { markDoubts } from './doubt.js';
import { findRelatives, recordConflicts } from './duplicates.js';
import { borrowedFrom, createVerifier, type Verified } from './evidence.js';
import { mergeDuplicate, rescored } from './merge.js';
import { lessonName } from './name.js';
import { scopeOf, withMainProject } from './scope.js';
import { scoreInStore } from './score.js';

/** The author's own come first, and then those of its tasks. */
const TAGS = { all: 8, own: 4, chars: 40 };

export interface Admission extends Authoring {
  /** Adds the themes that a draft is about. It `replaces` the lesson that its author was shown for them. */
  tie?: ((candidate: Mined, draft: Draft) => Tied) | undefined;
}

export type Tied = { tied: Mined; replaces: Candidate | undefined };

export interface Admitted {
  created: number;
  merged: number;
}

/** Admitting the same drafts again changes nothing, so a crash between two writes doubles nothing. */
export function admitDrafts(gate: Gate, drafts: Draft[], admission: Admission): Admitted {
  const admitted: Admitted = { created: 0, merged: 0 };
  if (drafts.length === 0) return admitted;
  const { store } = gate;
  const { config } = gate.workspace;
  // A quote from a sequence is evidence from each session that ran it.
  const moments = admission.moments.flatMap((each) =>
    each.kind === 'sequence' ? copiesOfSequence(store, each) : each,
  );
  const verify = createVerifier(moments);
  const projects = knownProjects(store.paths);
  const earlier: (string | undefined)[] = [];
  const drafted = drafts.map((draft): Mined => {
    const verified = verify(draft.evidence ?? []);
    const cited = moments.filter(({ id }) => verified.evidence.some(({ moment }) => moment === id));
    const candidate = toCandidate({ ...draft, tags: tagsOf(draft, cited, gate) }, verified, { ...admission, moments });
    const { tied, replaces } = admission.tie?.(candidate, draft) ?? { tied: candidate };
    // Of two drafts for one theme, the first is the rewrite.
    earlier.push(earlier.includes(replaces?.id) ? undefined : replaces?.id);
    return { ...withMainProject(projects, tied), scope: scopeOf(projects, tied) };
  });
  store.write(() => {
    for (const [at, fresh] of markDoubts(drafted, config).entries()) {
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
    const undecided = cited.filter(isMined).filter(isUndecided);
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
  { backend, moments, now }: Admission,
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
    tags: [...new Set(draft.tags)].slice(0, TAGS.all),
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

/** Adds the tags that more than half of the tasks behind these moments have. */
function tagsOf({ tags: own = [] }: Draft, cited: Moment[], { store, redact }: Gate): string[] {
  const tasks = [...new Set(cited.map(({ task }) => task))].flatMap((id) => getTask(store, id) ?? []);
  const all = tasks.flatMap((task) => contextOf(task, getDomains(store, task.project.path)));
  const shared = [...groupBy(all, String)]
    .filter(([tag, same]) => same.length * 2 > tasks.length && tag.length <= TAGS.chars && redact(tag) === tag)
    .map(([tag]) => tag);
  return [...own.slice(0, TAGS.own), ...shared, ...own.slice(TAGS.own)];
}

function asNew(store: Store, fresh: Mined, rejected: Candidate | undefined): Mined | null {
  const id = getCandidate(store, fresh.id)
    ? digest(fresh.id, fresh.title, rejected?.id ?? '').slice(0, fresh.id.length)
    : fresh.id;
  if (getCandidate(store, id)) return null;
  return rejected ? { ...fresh, id, repeats_rejected: rejected.id } : { ...fresh, id };
}
