// Reading the queue. Every review surface shows what these return.

import type { CandidateRecord } from '../../../state/generated/candidate.js';
import { exposedOfSkill } from '../../agents/forms/skill.js';
import { describeWritten, type Written } from '../../agents/instructions/written.js';
import { type Candidate, toRecord } from '../../core/candidate.js';
import { holdReason } from '../../core/eligibility.js';
import type { Workspace } from '../../core/workspace.js';
import { Known } from '../../mine/score/surface.js';
import { eligibleCandidates, listCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { resolveCandidate } from './resolve.js';
import { labelsOf, liftedBy, lintExposed } from './risks.js';
import { findInCandidates } from './search.js';
import { suggestInstall } from './suggest.js';

const MAX_FOUND = 50;

export interface CandidateView extends CandidateRecord {
  kind: Candidate['kind'];
  /** The labels of the risk lint. */
  risk: string[];
  /** Null unless it was mined. */
  confidence: number | null;
  utility: number | null;
  composite: number | null;
  /** The form and scope that suit it. */
  suggested: ReturnType<typeof suggestInstall>;
  /** For a scratch candidate: why it is not pending. */
  held?: string;
  /** Where the user's own instructions say it already, and a sentence on that to show first. */
  written: Written | null;
  written_note?: string;
}

/** Lessons that the user repeats although they are written down come first. The rest follow by score. */
export function listQueue(store: Store, workspace: Workspace, { all = false } = {}): CandidateView[] {
  const views = viewsOf(store, workspace, listCandidates(store, all ? undefined : 'pending'));
  const timesIgnored = ({ written, status, occurrences }: CandidateView): number =>
    written && status === 'pending' ? 1 + occurrences : 0;
  return views.sort((a, b) => timesIgnored(b) - timesIgnored(a));
}

export function showCandidate(store: Store, workspace: Workspace, reference: string): CandidateView {
  return viewsOf(store, workspace, [resolveCandidate(store, reference)])[0] as CandidateView;
}

/** Candidates of any status that hold all of these words, nearest first. */
export function searchCandidates(store: Store, workspace: Workspace, text: string): CandidateView[] {
  return viewsOf(store, workspace, findInCandidates(store, text).slice(0, MAX_FOUND));
}

function viewsOf(store: Store, workspace: Workspace, candidates: Candidate[]): CandidateView[] {
  const known = new Known(store, workspace);
  const hasScratch = candidates.some(({ status }) => status === 'scratch');
  const eligible = new Set(hasScratch ? eligibleCandidates(store, workspace.config).map(({ id }) => id) : []);
  return candidates.map((candidate) => {
    const record = toRecord(candidate);
    const { community, score } = record;
    const cover = eligible.has(candidate.id) ? known.coverOf(candidate) : null;
    const written = known.lineOf(candidate) ?? cover;
    return {
      ...record,
      kind: candidate.kind,
      // An outside skill's files are in its preview, and would swamp a list.
      ...(community && { community: { ...community, files: undefined } }),
      risk: riskOf(candidate),
      confidence: score?.confidence ?? null,
      utility: score?.utility ?? null,
      composite: score?.composite ?? null,
      suggested: suggestInstall(candidate),
      written,
      ...(written && { written_note: describeWritten(written, candidate.occurrences) }),
      ...(candidate.status === 'scratch' && { held: whyHeld(workspace, candidate, written) }),
    };
  });
}

function whyHeld({ config }: Workspace, candidate: Candidate, written: Written | null): string {
  const isWritten = written && candidate.kind === 'mined' && !candidate.check;
  return isWritten ? `you already have ${written.file}` : holdReason(candidate, config);
}

/** The labels that a list shows. An install lints the final text. */
export function riskOf(candidate: Candidate): string[] {
  const ofFiles = candidate.kind === 'outside' ? candidate.community.risk : [];
  const findings = [...exposedOfSkill(candidate).flatMap(lintExposed), ...liftedBy(candidate)];
  return [...new Set([...labelsOf(findings), ...ofFiles])];
}
