import type { Proposal, ProposalItem } from '../../../state/generated/proposal.js';
import { checksOf, describeCheck } from '../../core/check.js';
import { diffOf } from '../../text/diff.js';

interface DiffItem {
  /** The lesson's name, or the path of the user's own file. */
  target: string;
  field: ProposalItem['field'];
  /** Of a unified diff. They are mined text, to be shown as text. */
  lines: string[];
}

/** A proposal's change, item by item, for any surface to show. */
export function diffProposal({ targets, items }: Proposal): DiffItem[] {
  return items.map(({ target, field, line, removed, added }) => {
    const shown = (text: string): string => {
      const checks = text && field === 'check' ? checksOf({ check: JSON.parse(text) }) : null;
      return text && `${checks?.map(describeCheck).join('\n') ?? text}\n`;
    };
    return {
      target: `${targets[target]?.path ?? targets[target]?.name ?? ''}${line ? `:${line}` : ''}`,
      field,
      lines: (diffOf(shown(removed), shown(added)) || removed.replace(/^/gm, ' ')).split('\n'),
    };
  });
}

/** The reason and the diff, as plain text. */
export function describeProposal(proposal: Proposal): string {
  const items = diffProposal(proposal).map(({ target, field, lines }) =>
    [`${target}, ${field}:`, ...lines.map((line) => `${line.charAt(0)} ${line.slice(1)}`)].join('\n'),
  );
  return `${[proposal.reason, ...items].join('\n\n')}\n`;
}
