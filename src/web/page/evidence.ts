// The very words that a candidate came from.
import type { CandidateRecord, Evidence } from '../../../state/generated/candidate.js';
import { plural } from '../../text/cut.js';
import type { Overview } from '../reading.js';
import { type Child, h } from './dom.js';
import { folderName, formatAgo, joinFacts, shortenPath } from './format.js';
import { agentTitle } from './preview.js';
import { section } from './widgets.js';

const QUOTES_SHOWN = 3;
const VOICES = { user: 'You', script: 'A script', agent: 'The agent or a tool' };

export function renderEvidence({ evidence, occurrences }: CandidateRecord, overview: Overview): Child {
  if (evidence.length === 0) return section('Evidence', '', h('p', 'muted', 'No quote from a transcript supports it.'));
  const quotes = evidence.map((entry) => renderQuote(entry, overview));
  const rest = quotes.slice(QUOTES_SHOWN);
  const more =
    rest.length > 0 && h('details', '', h('summary', 'muted', `${rest.length} more`), h('div', 'quotes', rest));
  return section(
    'Evidence',
    `From ${plural(occurrences, 'session')}`,
    h('div', 'quotes', quotes.slice(0, QUOTES_SHOWN), more),
  );
}

function renderQuote({ quote, voice, agent, project, time, context, file }: Evidence, overview: Overview): HTMLElement {
  const facts = joinFacts(voice && VOICES[voice], agentTitle(overview, agent), folderName(project), formatAgo(time));
  const moment =
    context &&
    h(
      'dl',
      'moment',
      context.split('\n').map((line) => renderLine(line, quote)),
    );
  const source = h('p', 'muted', h('code', '', shortenPath(file, overview.home)));
  return h(
    'figure',
    voice === 'agent' ? 'quote machine' : 'quote',
    h('blockquote', '', quote),
    h(
      'figcaption',
      '',
      h('details', '', h('summary', { title: 'Show what came before and after' }, facts), moment, source),
    ),
  );
}

function renderLine(line: string, quote: string): Child {
  const [, role = '', text = line] = /^([A-Z]+): (.*)$/s.exec(line) ?? [];
  const start = text.indexOf(quote);
  const marked = start < 0 ? text : [text.slice(0, start), h('mark', '', quote), text.slice(start + quote.length)];
  return [h('dt', '', role.toLowerCase()), h('dd', '', marked)];
}
