// Which candidates enter the queue. What the user has already, as a skill or in their instructions, does not.

import type { Config } from '../../../state/generated/config.js';
import { listSkills, type Named } from '../../agents/instructions/skills.js';
import { Instructions, type Written, writtenAt } from '../../agents/instructions/written.js';
import type { Candidate, Mined } from '../../core/candidate.js';
import { asString } from '../../core/json.js';
import { memoize } from '../../core/memoize.js';
import { readText } from '../../core/system/files.js';
import type { Workspace } from '../../core/workspace.js';
import { knownProjects } from '../../read/project/known.js';
import { findRepository } from '../../read/project/repository.js';
import { countCandidates, eligibleCandidates, saveCandidates, syncPendingFile } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { splitFrontMatter } from '../../text/front-matter.js';
import type { Compared } from '../../text/relation/profile.js';
import { relate, similarity } from '../../text/relation/relate.js';
import { spansProjects } from './scope.js';

/** Says why a candidate has no verdict. */
export type WhyNotJudged = (candidate: Candidate) => string;

/** Fills the free places of the pending queue with the best of scratch, and returns those. */
export function surfaceCandidates(
  store: Store,
  workspace: Workspace,
  whyNotJudged: WhyNotJudged = () => 'No model was asked.',
): Mined[] {
  return store.write(() => {
    const surfaced = aboutToSurface(store, workspace).map((each) => asQueued(each, workspace.config, whyNotJudged));
    saveCandidates(store, surfaced);
    syncPendingFile(store);
    return surfaced;
  });
}

export function asQueued(candidate: Mined, config: Config, whyNotJudged: WhyNotJudged): Mined {
  const queued: Mined = { ...candidate, status: 'pending', surfaced: true };
  if (config.model_judge && awaitsJudge(queued))
    queued.judge = { verdict: 'not_judged', reason: whyNotJudged(candidate) };
  return queued;
}

/** The candidates that would enter the queue now, best first. */
export function aboutToSurface(store: Store, workspace: Workspace): Mined[] {
  const free = workspace.config.max_pending - countCandidates(store).pending;
  const eligible = free > 0 ? eligibleCandidates(store, workspace.config) : [];
  if (eligible.length === 0) return [];
  const known = new Known(store, workspace);
  let taken = 0;
  return eligible.filter((candidate) => taken < free && !known.coverOf(candidate) && ++taken);
}

export function awaitsJudge(candidate: Mined): boolean {
  return (candidate.judge?.verdict ?? 'not_judged') === 'not_judged';
}

/** A long body dilutes the likeness, so the texts are compared without their bodies too. */
type Texts = [whole: Compared, summary: Compared];

export class Known {
  private readonly instructions: Instructions;
  private readonly skillsOf = memoize((project: string | null) => listSkills(this.workspace, project).map(readSkill));

  constructor(
    store: Store,
    private readonly workspace: Workspace,
  ) {
    this.instructions = new Instructions(store, workspace);
  }

  /** The line of the user's instructions that says the same. */
  lineOf(candidate: Candidate): Written | null {
    return writtenAt(this.instructions.findForCandidate(candidate));
  }

  /** What keeps it out of the queue. A check does what a line cannot, so only a skill keeps that out. */
  coverOf(candidate: Candidate): Written | null {
    const line = candidate.check ? null : this.lineOf(candidate);
    if (line) return line;
    const texts = withSummary(candidate);
    const skill = projectsOf(this.workspace, candidate)
      .flatMap(this.skillsOf)
      .find((each) => covers(each.texts, texts, this.workspace.config.dedup_similarity));
    return skill ? { file: skill.path, line: 1 } : null;
  }
}

/** Where to look for a skill that covers the candidate: its project, and null for the global folders. */
function projectsOf({ paths }: Workspace, { source, evidence }: Candidate): (string | null)[] {
  // One project's skill does not help in the others that the lesson was seen in.
  if (source.project === '' || spansProjects(knownProjects(paths), evidence)) return [null];
  return [...new Set([null, source.project, findRepository(source.project)?.mainRoot ?? source.project])];
}

/** The same name proves nothing: an unrelated skill that has it is a clash, which the preview reports. */
function covers(skill: Texts, candidate: Texts, threshold: number): boolean {
  // Most pairs share too few words, which is far cheaper to find out.
  const isNear = (at: 0 | 1): boolean => similarity(skill[at], candidate[at]) >= threshold;
  if (skill[0].title !== candidate[0].title && !isNear(0) && !isNear(1)) return false;
  const relation = relate(skill[0], candidate[0], threshold);
  return (relation === 'different' ? relate(skill[1], candidate[1], threshold) : relation) === 'same';
}

function withSummary(text: Compared): Texts {
  return [text, { ...text, body: '' }];
}

function readSkill({ name, path }: Named): { path: string; texts: Texts } {
  const { fields, body } = splitFrontMatter(readText(path));
  const title = /^#+ +(.+)/.exec(body)?.[1] ?? name.replaceAll('-', ' ');
  return { path, texts: withSummary({ name, title, description: asString(fields.description), body }) };
}
