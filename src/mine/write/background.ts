// What the writer is told of the lessons that there are already.

import { type Candidate, isMined, isUndecided } from '../../core/candidate.js';
import { lackOfGrounds } from '../../core/eligibility.js';
import { largestGroups, uniqueBy } from '../../core/group.js';
import { type Material, materialOf } from '../../core/material.js';
import type { Moment } from '../../core/moment.js';
import { getCandidate, listProposals, nearestCandidates, nearestInstalled } from '../../store/candidates.js';
import { recentApprovals } from '../../store/decisions.js';
import { activeLessonsNamed, getLesson } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { excerpt } from '../../text/cut.js';
import { conceptsOf, termsOf } from '../../text/terms.js';
import type { Gate } from '../backends/gate.js';
import type { Route } from '../backends/routes.js';
import { type Part, section, sizeOf } from '../prompt.js';
import { calledWith, materialOfLesson } from '../written.js';
import type { DueTheme } from './due.js';

const NEAREST = 40;
const TITLE_CHARS = 70;
const DECISIONS = 6;
const COMMENT_CHARS = 160;
const DECISIONS_SHARE = 0.7;
const DECISIONS_HEADING = "The user's latest decisions, as a guide to their taste:";

/** At most `limit` characters. Naming the known lessons lets the model mark a duplicate as one. */
export function backgroundFor(moments: Moment[], limit: number, gate: Gate, route: Route): Part[] {
  const { store, redact } = gate;
  const words = commonestWords(moments);
  // The installed ones are sought apart and come first: a duplicate of one is what shows that it does not hold.
  const near = [...nearestInstalled(store, words, NEAREST), ...nearestCandidates(store, words, NEAREST)];
  const known = uniqueBy(near, ({ id }) => id)
    .filter(isKnown)
    .map((candidate) => ({
      text: `- ${redact(candidate.key)}: ${excerpt(redact(candidate.title), TITLE_CHARS)}`,
      material: [materialOf(candidate)],
    }));
  const allowed = (lines: Part[]): Part[] =>
    lines.filter(({ material }) => material.every((each) => gate.allows(route, each)));
  const decided = section(
    DECISIONS_HEADING,
    allowed(recentDecisions(gate)).slice(0, DECISIONS),
    limit * DECISIONS_SHARE,
  );
  return [...decided, ...section('Known lessons:', allowed(known), limit - sizeOf(decided))];
}

/** The case's own lesson, whole. Failing that, the installed one that it follows or is nearest to, which a new wish may be a change to. */
export function lessonsSoFar(
  { theme, cover }: Pick<DueTheme, 'cover'> & Partial<DueTheme>,
  gate: Gate,
  route: Route,
): Part[] {
  const { store, redact } = gate;
  const words = conceptsOf(theme?.label ?? '');
  const [nearest] = nearestInstalled(store, words, 1).filter(({ title }) =>
    conceptsOf(title).some((word) => words.includes(word)),
  );
  const own = cover?.source.backend === 'rules' && cover.status !== 'installed' ? undefined : cover;
  const [called] = (theme ? calledWith(store, theme) : []).flatMap(({ name }) => activeLessonsNamed(store, name));
  const known = own ?? getCandidate(store, called?.id ?? '') ?? nearest;
  if (!known) return [];
  const lesson = theme?.lessons[0] ?? (known.status === 'installed' ? getLesson(store, known.id) : undefined);
  const { name, form = 'skill', title, trigger, body } = lesson ?? known;
  const material = lesson ? materialOfLesson(lesson, gate, route) : materialOf(known);
  const heading = own ? 'Its lesson so far' : 'A lesson in use that may be affected (rewrite it only if so)';
  const text = `${heading}: ${name} (${form}). ${title}\n${trigger && `trigger: ${trigger}\n`}<lesson>\n${body}\n</lesson>`;
  if (!gate.allows(route, material)) return [];
  return [{ text, material }, ...(lesson ? waitingEdits(store, lesson.id) : [])]
    .filter((part) => gate.allows(route, part.material))
    .map((part) => ({ text: redact(part.text), material: [part.material] }));
}

/** A later rewrite takes the place of one that waits, so it must not lose what that has added. */
function waitingEdits(store: Store, lesson: string): { text: string; material: Material }[] {
  return listProposals(store).flatMap((edit) => {
    const { kind, targets, items, withdrawn } = edit.proposal;
    const waits = kind === 'edit' && !withdrawn && isUndecided(edit);
    if (!waits || edit.edited || targets[0].lesson !== lesson) return [];
    // Unlike other proposals, this text is a model's own, and its sources are all on record.
    const material = { text: items[0].added, from: materialOf(edit).from, withheld: edit.withheld };
    return { text: `An edit of it waits for approval. Keep what it adds:\n${items[0].added}`, material };
  });
}

/** Newest first. A comment is about its candidate, so it goes only where that may go. */
function recentDecisions({ store, redact }: Gate): Part[] {
  return recentApprovals(store, NEAREST).flatMap(({ id, installed, comment }) => {
    const candidate = getCandidate(store, id);
    if (!candidate) return [];
    const why = comment.trim() && `: ${excerpt(redact(comment), COMMENT_CHARS)}`;
    return {
      text: `- ${installed ? 'installed' : 'rejected'} ${redact(candidate.key)}${why}`,
      material: [materialOf(candidate), { text: comment, from: [] }],
    };
  });
}

/** What the earlier calls of this pass found has not surfaced yet, and should not be found again under another name. */
function isKnown(candidate: Candidate): boolean {
  const { status, surfaced, source, merged_into: merged } = candidate;
  if (status !== 'scratch' || surfaced) return status !== 'rejected';
  if (!isMined(candidate) || source.backend === 'rules') return false;
  return !merged && !candidate.repeats_rejected && !lackOfGrounds(candidate);
}

function commonestWords(moments: Moment[]): string[] {
  const lines = moments.flatMap((moment) => moment.lines.filter(([role]) => role !== 'agent' && role !== 'then'));
  const terms = lines.flatMap(([, text]) => [...new Set(termsOf(text))]);
  return [...new Set(largestGroups(terms, String).flat())];
}
