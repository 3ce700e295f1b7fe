import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal, ProposalItem } from '../../../state/generated/proposal.js';
import { FORMS } from '../../agents/forms/table.js';
import { type Offer, targetOf } from '../../mine/edit/offer.js';
import { squeeze } from '../../text/cut.js';
import { relate } from '../../text/relation/relate.js';
import type { TrackRecord } from '../report/records.js';

/** Keeps the more used lesson, or else the older, and adds the lines that only the other has. */
export function offerMerge(a: TrackRecord, b: TrackRecord, share: number): Offer[] {
  const uses = ({ loads, recalls }: TrackRecord): number => loads.length + recalls.length;
  const [first, second] = [a, b].sort((x, y) => uses(y) - uses(x) || x.installed - y.installed) as [
    TrackRecord,
    TrackRecord,
  ];
  const [kept, absorbed] = canAbsorb(first.lesson, second.lesson)
    ? [first.lesson, second.lesson]
    : [second.lesson, first.lesson];
  // "Use tabs" and "Never use tabs" share nearly every word.
  if (!canAbsorb(kept, absorbed) || relate(kept, absorbed, 0) !== 'same') return [];

  const added = missingFrom(kept.body, absorbed.body);
  const targets: Proposal['targets'] = [targetOf(kept), targetOf(absorbed)];
  const archival: ProposalItem = { target: 1, field: 'status', removed: 'active', added: 'archived' };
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
