import type { Proposal, ProposalItem } from '../../../state/generated/proposal.js';
import { checksOf, describeCheck } from '../../core/check.js';

interface DiffItem {
  /** The lesson's name, or the path of the user's own file. */
  target: string;
  field: ProposalItem['field'];
  /** Lines. They are mined text, to be shown as text. */
  removed: string[];
  added: string[];
}

/** A proposal's change, item by item, for any surface to show. */
export function diffProposal({ targets, items }: Proposal): DiffItem[] {
  const lines = (text: string): string[] => (text === '' ? [] : text.split('\n'));
  return items.map(({ target, field, line, removed, added }) => ({
    target: `${targets[target]?.path ?? targets[target]?.name ?? ''}${line ? `:${line}` : ''}`,
    field,
    removed: lines(removed),
    added: field === 'check' ? checksOf({ check: JSON.parse(added) }).map(describeCheck) : lines(added),
  }));
}

/** The reason and the diff, as plain text. */
export function describeProposal(proposal: Proposal): string {
  const items = diffProposal(proposal).map(({ target, field, removed, added }) =>
    [`${target}, ${field}:`, ...removed.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)].join('\n'),
  );
  return `${[proposal.reason, ...items].join('\n\n')}\n`;
}

/** The candidate's field of this name holds the proposed text, and is the one that a reviewer may edit. */
export function editableField({ items: [first] }: Proposal): 'description' | 'body' | null {
  if (first?.field === 'line') return 'body';
  return first?.field === 'description' || first?.field === 'body' ? first.field : null;
}
