// The very words that a candidate came from.
import type { CandidateRecord, Evidence } from '../../../state/generated/candidate.js';
import { plural } from '../../text/cut.js';
import type { Overview } from '../reading.js';
import { type Child, h } from './dom.js';
import { formatAgo, joinFacts, projectName, shortenPath } from './format.js';
import { agentTitle } from './preview.js';
import { section } from './widgets.js';

const QUOTES_SHOWN = 3;
const TURNS_SHOWN = 6;
const VOICES = { user: 'You', script: 'A script', agent: 'The agent or a tool' };
const ROLES: Record<string, string> = { USER: 'you', ASKED: 'you asked' };

type Turn = Pick<Evidence, 'quote' | 'time'> & Partial<Evidence>;

export function renderEvidence({ evidence, occurrences }: CandidateRecord, overview: Overview): Child {
  if (evidence.length === 0) return section('Evidence', '', h('p', 'muted', 'No quote from a transcript supports it.'));
  const quotes = evidence.map((entry) => renderQuote(entry, overview));
  return section('Evidence', `From ${plural(occurrences, 'session')}`, renderFirst(quotes, QUOTES_SHOWN));
}

/** The first turn's context starts open, so that people see what is there. */
export function renderTurns<T extends Turn>(turns: T[], overview: Overview, actionFor?: (turn: T) => Child): Child {
  const quotes = turns.map((turn) => renderQuote(turn, overview, actionFor?.(turn)));
  quotes[0]?.querySelector('details')?.setAttribute('open', '');
  return renderFirst(quotes, TURNS_SHOWN);
}

function renderFirst(quotes: HTMLElement[], shown: number): HTMLElement {
  const rest = quotes.slice(shown);
  const more =
    rest.length > 0 && h('details', '', h('summary', 'muted', `${rest.length} more`), h('div', 'quotes', rest));
  return h('div', 'quotes', quotes.slice(0, shown), more);
}

function renderQuote(turn: Turn, overview: Overview, action?: Child): HTMLElement {
  const { quote, voice, agent, project = '', time, context, file } = turn;
  const facts = joinFacts(
    voice && VOICES[voice],
    agent && agentTitle(overview, agent),
    projectName(project, overview),
    formatAgo(time),
  );
  const lines =
    context &&
    h(
      'dl',
      'moment',
      context.split('\n').map((line) => renderLine(line, quote)),
    );
  const source = file && h('p', 'muted', h('code', '', shortenPath(file, overview.home)));
  const summary = h('summary', { title: 'Show what came before and after' }, facts);
  return h(
    'figure',
    voice === 'agent' ? 'quote machine' : 'quote',
    h('blockquote', '', quote),
    h('figcaption', '', lines || source ? h('details', '', summary, lines, source) : h('p', 'muted', facts), action),
  );
}

function renderLine(line: string, quote: string): Child {
  const [, role = '', text = line] = /^([A-Z]+): (.*)$/s.exec(line) ?? [];
  const start = text.indexOf(quote);
  const marked = start < 0 ? text : [text.slice(0, start), h('mark', '', quote), text.slice(start + quote.length)];
  return [h('dt', '', ROLES[role] ?? role.toLowerCase()), h('dd', '', marked)];
}
