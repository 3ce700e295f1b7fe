// A lesson's checks in plain words, with what each would have stopped in the person's own history.

import type { CheckTrial } from '../../agents/checks/backtest.js';
import { type Child, h } from './dom.js';
import { formatAgo } from './format.js';
import { icon, notice, withCode } from './widgets.js';

const EXAMPLES_SHOWN = 3;

export function renderChecks(trials: CheckTrial[]): Child {
  return trials.map(({ words, summary, warning, examples }) =>
    h(
      'div',
      'card check',
      h('p', 'check-words', icon('shield'), h('span', '', withCode(words))),
      h('p', '', withCode(summary)),
      warning && notice('warn', withCode(warning)),
      renderExamples(examples.slice(0, EXAMPLES_SHOWN)),
      examples.length > EXAMPLES_SHOWN &&
        h('details', '', h('summary', 'muted', 'More examples'), renderExamples(examples.slice(EXAMPLES_SHOWN))),
    ),
  );
}

function renderExamples(examples: CheckTrial['examples']): Child {
  const items = examples.map(({ command, time }) =>
    h('li', '', h('code', '', command), h('span', 'muted', formatAgo(time))),
  );
  return items.length > 0 && h('ul', { 'aria-label': 'Examples from your history' }, items);
}
