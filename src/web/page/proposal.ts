// A change to what is installed, item by item.
import type { Proposal } from '../../../state/generated/proposal.js';
import { diffProposal } from '../../lessons/review/proposal-diff.js';
import { plural } from '../../text/cut.js';
import { type Child, h } from './dom.js';
import { shortenPath } from './format.js';
import { renderDiff } from './text.js';
import { section } from './widgets.js';

const FIELDS = {
  description: 'New description',
  body: 'Added to the body',
  form: 'New form',
  status: 'New status',
  line: 'New line',
  scope: 'New scope',
  check: 'New check',
};

export function renderProposal(proposal: Proposal, home: string): Child {
  const items = diffProposal(proposal).map(({ target, field, removed, added }) => {
    const head = h('li', '', h('code', '', shortenPath(target, home)), h('span', 'muted', FIELDS[field]));
    const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
    return h('div', 'card', h('ul', 'places', head), renderDiff(lines.join('\n')));
  });
  return section(
    'Proposed change',
    `${plural(items.length, 'item')}; nothing else is touched`,
    h('div', 'stack close', items),
  );
}
