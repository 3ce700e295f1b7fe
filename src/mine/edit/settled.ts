// Whether the user has decided on an edit already, in whatever words it comes now.

import type { Proposed } from '../../core/candidate.js';
import { conceptsOf } from '../../text/terms.js';

/** `earlier` is an edit to the same lesson or file. */
export function isSettled(edit: Proposed, earlier: Proposed): boolean {
  const [[item], [old]] = [edit.proposal.items, earlier.proposal.items];
  const overlaps = (text: string): boolean =>
    text !== '' && (text.includes(item.removed) || item.removed.includes(text));
  const { basis, targets } = edit.proposal;
  if (earlier.status === 'installed') {
    const hasNews = edit.evidence.some(({ time }) => Date.parse(time ?? '') > Date.parse(earlier.created));
    return targets[0].path !== undefined && overlaps(old.added) && !hasNews;
  }
  if (earlier.status !== 'rejected') return false;
  if (!edit.evidence.some(({ voice }) => voice === 'user')) return overlaps(old.removed);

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
