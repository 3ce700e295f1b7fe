// Finds the lessons that share most of their words, and offers to make them one.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal, ProposalItem } from '../../../state/generated/proposal.js';
import { FORMS } from '../../agents/forms/table.js';
import { groupBy } from '../../core/group.js';
import { type Offer, targetOf } from '../../mine/edit/offer.js';
import { type Projects, partitionOf } from '../../read/project/projects.js';
import { squeeze } from '../../text/cut.js';
import { cosine, weightsOf } from '../../text/likeness.js';
import { relate } from '../../text/relation/relate.js';
import type { TrackRecord } from '../report/records.js';
import { ARCHIVAL } from './upkeep.js';

const MIN_LIKENESS = 0.77;
/** The most lessons that one is compared with. It is reached only when hundreds share the same few words. */
const MAX_COMPARED = 64;
const MAX_PAIRS_EACH = 3;

/** Keeps the more used lesson, or else the older, and adds the lines that only the other has. */
export function offerMerge(a: TrackRecord, b: TrackRecord, share: number): Offer[] {
  const uses = ({ loads, recalls }: TrackRecord): number => loads.length + recalls.length;
  const [first, second] =
    (uses(b) - uses(a) || a.installed - b.installed) > 0 ? [b.lesson, a.lesson] : [a.lesson, b.lesson];
  const [kept, absorbed] = canAbsorb(first, second) ? [first, second] : [second, first];
  // "Use tabs" and "Never use tabs" share nearly every word.
  if (!canAbsorb(kept, absorbed) || relate(kept, absorbed, 0) !== 'same') return [];

  const added = missingFrom(kept.body, absorbed.body);
  const targets: Proposal['targets'] = [targetOf(kept), targetOf(absorbed)];
  const archival: ProposalItem = { target: 1, ...ARCHIVAL };
  const proposal: Proposal = {
    kind: 'merge',
    reason: `Their words are ${Math.round(share * 100)}% alike.`,
    targets,
    items: added ? [{ target: 0, field: 'body', removed: '', added }, archival] : [archival],
    basis: targets.map(({ hash }) => hash).sort(),
  };
  return [{ title: `Merge ${absorbed.name} into ${kept.name}`, proposal, lesson: absorbed }];
}

/** A merge moves only body lines, so the absorbed lesson must have no guard, check or file that would be lost. */
function canAbsorb(kept: Lesson, absorbed: Lesson): boolean {
  const isCovered = (field: 'response_guard' | 'check' | 'memory' | 'files'): boolean =>
    absorbed[field] === undefined || JSON.stringify(absorbed[field]) === JSON.stringify(kept[field]);
  return (
    !absorbed.pinned &&
    (kept.form === absorbed.form || FORMS[kept.form].load === 'session') &&
    (absorbed.agents ?? []).every((agent) => kept.agents?.includes(agent)) &&
    (['response_guard', 'check', 'memory', 'files'] as const).every(isCovered)
  );
}

/** A code block moves whole or not at all. */
function missingFrom(kept: string, body: string): string {
  const piecesOf = (text: string): string[] => text.match(/^ *(`{3,}|~{3,})[\s\S]*?^ *\1.*|^.*\S.*/gm) ?? [];
  // In a command, punctuation and case matter.
  const essence = (piece: string): string => (/[`~]/.test(piece) ? piece.trim().replace(/^[-*] /, '') : squeeze(piece));
  const known = new Set(piecesOf(kept).map(essence));
  return piecesOf(body)
    .filter((piece) => !known.has(essence(piece)))
    .join('\n');
}

/** Two ids, and how alike their words are. */
type Overlap = [string, string, number];

/** Only lessons of one scope can stand in for each other. */
export function findOverlaps(lessons: Lesson[], projects: Projects): Overlap[] {
  const scopes = groupBy(lessons, (lesson) => partitionOf(projects, lesson));
  return [...scopes.values()].flatMap(overlapsAmong);
}

/** Prefix filtering: two sets that are alike enough must share one of the rarest few words of each. */
function overlapsAmong(lessons: Lesson[]): Overlap[] {
  const entries = lessons.map(({ id, title, description, body }) => ({
    id,
    terms: weightsOf(`${title}\n${description}\n${body}`),
  }));
  const frequency = new Map<string, number>();
  for (const { terms } of entries) for (const term of terms.keys()) frequency.set(term, (frequency.get(term) ?? 0) + 1);
  const byRarity = (a: string, b: string): number =>
    (frequency.get(a) ?? 0) - (frequency.get(b) ?? 0) || (a < b ? -1 : 1);

  const holders = new Map<string, typeof entries>();
  return entries.flatMap((entry) => {
    const { size } = entry.terms;
    const near = new Set<typeof entry>();
    for (const term of [...entry.terms.keys()]
      .sort(byRarity)
      .slice(0, size - Math.ceil(size * MIN_LIKENESS ** 2) + 1)) {
      const earlier = holders.get(term) ?? [];
      if (near.size < MAX_COMPARED) for (const other of earlier.slice(near.size - MAX_COMPARED)) near.add(other);
      earlier.push(entry);
      holders.set(term, earlier);
    }
    return [...near]
      .map((other): Overlap => [other.id, entry.id, cosine(entry.terms, other.terms)])
      .filter(([, , share]) => share >= MIN_LIKENESS)
      .sort((a, b) => b[2] - a[2])
      .slice(0, MAX_PAIRS_EACH);
  });
}
