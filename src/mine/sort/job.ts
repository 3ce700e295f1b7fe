// Has a model sort the newest turns into themes, and takes from its reply all that can be used, however sloppy.

import type { Config } from '../../../state/generated/config.js';
import type { ThemeFact } from '../../../state/generated/theme.js';
import { groupBy } from '../../core/group.js';
import { asList, asObject, asString } from '../../core/json.js';
import type { Material } from '../../core/material.js';
import { redactLines } from '../../core/moment.js';
import type { Theme, Turn } from '../../core/theme.js';
import { newThemeId, type Themes } from '../../find/themes/load.js';
import { recordOfAnswer, shareAnswers, sourcesOf } from '../../find/themes/record.js';
import { refusedIn, wordingKey } from '../../find/themes/wordings.js';
import { attemptsAt } from '../../store/backlog.js';
import { saveThemeFacts } from '../../store/themes.js';
import { saveSortedTurns } from '../../store/turns.js';
import { ends, excerpt, plural, squeeze } from '../../text/cut.js';
import { estimateTokens } from '../backends/budget.js';
import type { Gate } from '../backends/gate.js';
import { hasSmallContext } from '../backends/http/local.js';
import { allowsOrigin, type Route } from '../backends/routes.js';
import { BRIEF, instructionsFor, SORTING } from '../instructions.js';
import { isSuspect, type Job, nextToTry } from '../job.js';
import { closedObject, frame, listOf, type Part, roomFor, sizeOf } from '../prompt.js';
import { DRAFT_FIELDS, entriesIn, type Reply } from '../reply.js';
import { knownThemes } from './known.js';

/** With less, the instructions and the known themes leave no room for turns. */
const MIN_SORTING_CHARS = 5000;
/** The most of a prompt that the known themes may take. */
const KNOWN_SHARE = 0.12;
const SCHEMA = closedObject({
  themes: listOf({
    id: { type: 'string' },
    label: { type: 'string' },
    kind: { type: 'string', enum: ['request', 'wish'] },
    turns: { type: 'array', items: { type: 'integer' } },
  }),
});
const MAX_CHARS = { id: 64, label: 160 };

interface SortingCost {
  turns: number;
  calls: number;
  tokens: number;
}

export interface Planning {
  gate: Gate;
  route: Route;
  promptChars: number;
  /** A session's last task counts as finished if it has been quiet since this time. */
  settledBy: number;
  /** The ids of the items that are in flight, or have had their turn in this pass. */
  taken: Set<string>;
}

/** A model with a small context is only asked for lessons, and the grouping is left to words. */
function canSort(config: Config, promptChars: number): boolean {
  return promptChars >= MIN_SORTING_CHARS && !(config.mining_backend === 'http' && hasSmallContext(config.llm));
}

export function planSorting({ gate, route, promptChars, settledBy, taken }: Planning, loaded: Themes): Job | null {
  const { store, redact } = gate;
  const waiting = loaded.turns.filter(
    (turn) => turn.isOpen && turn.quietSince <= settledBy && !taken.has(turn.id) && allowsOrigin(route, turn.origin),
  );
  if (waiting.length === 0) return null;
  const sorts = canSort(gate.workspace.config, promptChars);
  const instructions = instructionsFor(sorts ? SORTING : BRIEF, gate);
  const room = roomFor(instructions, promptChars);
  const attempts = attemptsAt(store);
  const items = waiting.reverse().map((turn) => ({ ...shownOf(turn), ...attempts(turn.id) }));
  const isAllowed = (turn: Turn): boolean => gate.allows(route, materialOfTurn(turn));
  const tried = nextToTry(items.some(isSuspect) ? items.filter(isAllowed) : items);

  const knownChars = sorts && loaded.themes.length > 0 ? Math.floor(room * KNOWN_SHARE) : 0;
  const lines: (Part & { turns: typeof items })[] = [];
  let free = room - knownChars;
  for (const same of groupBy(tried, wordingKey).values()) {
    const turns = same.filter(isAllowed);
    const [turn] = turns;
    if (!turn) continue;
    const refused = refusedIn(turn) && ` (after stopping the agent at: ${refusedIn(turn)})`;
    const mark = sorts ? `[${lines.length + 1}] ` : 'USER: ';
    const text = mark + ends(redact(turn.words + refused), Math.min(room / 2, gate.workspace.config.max_segment_chars));
    if (text.length >= free) break;
    free -= text.length + 1;
    lines.push({ text, turns, material: turns.map(materialOfTurn) });
  }
  if (lines.length === 0) return null;

  const turns = lines.flatMap((line) => line.turns);
  const ids = new Set(turns.map(({ id }) => id));
  const known = knownThemes(sorts ? loaded.themes : [], lines, knownChars, gate, route);
  const answers = { gate, themes: loaded.themes, lines: lines.map((line) => line.turns) };
  return {
    purpose: 'sort',
    title: `${sorts ? 'Sorting' : 'Mining'} ${plural(turns.length, 'turn')}`,
    instructions,
    input: frame('turns', lines, known),
    schema: sorts ? SCHEMA : closedObject({ candidates: listOf(DRAFT_FIELDS) }),
    items: turns,
    // With their context, which a reviewer wants to see beside a quote.
    moments: waiting
      .filter(({ id }) => ids.has(id))
      .map((turn) => ({ ...turn, lines: redactLines(turn.lines, redact) })),
    fullness: sizeOf(lines) / room,
    isAnswer: (reply) => sorts && themesIn(reply, lines.length).length > 0,
    accept(reply) {
      if (sorts && reply.lists.themes) return saveAnswers(reply, answers);
      const unsorted = turns.map((turn) => recordOfAnswer(turn, turn.themes));
      saveSortedTurns(store, unsorted);
    },
  };
}

/** An estimate for these turns. The reply and the known themes add about a fifth to what is sent. */
export function costOfSorting(waiting: Turn[], config: Config): SortingCost {
  const { max_prompt_chars: promptChars } = config;
  if (!canSort(config, promptChars)) return { turns: 0, calls: 0, tokens: 0 };
  const text = [...new Set(waiting.map(wordingKey))].join('\n[000] ');
  const calls = Math.ceil(text.length / (roomFor(SORTING, promptChars) * (1 - KNOWN_SHARE / 2)));
  const tokens = 1.2 * (estimateTokens(text) + calls * estimateTokens(SORTING));
  return { turns: waiting.length, calls, tokens: Math.ceil(tokens / 1000) * 1000 };
}

export function describeSorting({ turns, calls, tokens }: SortingCost): string {
  return `${plural(turns, 'turn')}, which takes about ${plural(calls, 'call')} and ${tokens.toLocaleString('en')} tokens`;
}

/** Without the context that the sorter does not need. */
function shownOf(turn: Turn): Turn {
  const lines = turn.lines.filter(([role]) => role === 'user' || role === 'denied');
  return { ...turn, lines, visited: lines.length > 1 ? turn.visited : [] };
}

function materialOfTurn(turn: Turn): Material {
  return { text: [turn.words, refusedIn(turn)], from: [turn] };
}

interface ListedTheme {
  name: string;
  label: string;
  kind: unknown;
  /** From 0. */
  lines: number[];
}

interface Asked {
  gate: Gate;
  themes: Theme[];
  /** The turns that each line stands for. */
  lines: Turn[][];
}

/** Those that name a line of the prompt. */
function themesIn(reply: Reply, lineCount: number): ListedTheme[] {
  // The last number before a cut may be the start of a longer one.
  const unfinished = asObject(reply.cutIn === 'themes' && reply.unfinished);
  const entries = [...entriesIn(reply, 'themes'), { ...unfinished, turns: asList(unfinished.turns).slice(0, -1) }];
  return entries.flatMap(({ id, label, kind, turns }) => {
    const numbers = String(turns)
      .split(',')
      .map((each) => Number(/^\[?(\d+)\]?$/.exec(each.trim())?.[1]));
    const lines = numbers.filter((number) => number >= 1 && number <= lineCount).map((number) => number - 1);
    const name = typeof id === 'number' ? String(id) : asString(id) || asString(label);
    return name && lines.length > 0 ? { name, label: asString(label) || name.replace(/[-_]/g, ' '), kind, lines } : [];
  });
}

/** A turn that no theme lists is in none, unless the reply breaks off. Then it is asked about again. */
function saveAnswers(reply: Reply, { gate: { store, redact }, themes, lines }: Asked): void {
  // An id or a label that is known, in any spelling, means the same theme. The largest has the first claim.
  const known = new Map<string, string>();
  const learn = (id: string, keys: string[]): void => {
    for (const key of keys) if (!known.has(key)) known.set(key, id);
  };
  const sorted = themes.filter(({ sortedBy, lessons }) => sortedBy === 'model' || lessons.length > 0);
  for (const theme of sorted) {
    const names = [...theme.ids, theme.name ?? [], theme.lessons.map(({ name }) => name)].flat();
    learn(homeOf(theme), [...names.map((name) => `id ${squeeze(name)}`), `label ${squeeze(theme.label)}`]);
  }
  const labelled = new Set(sorted.filter(({ labelFrom }) => labelFrom.length > 0).map(homeOf));

  const answers = lines.map(() => new Set<string>());
  const facts: Omit<ThemeFact, 'v'>[] = [];
  for (const listed of themesIn(reply, lines.length)) {
    const [name, label] = [excerpt(redact(listed.name), MAX_CHARS.id), excerpt(redact(listed.label), MAX_CHARS.label)];
    const turns = listed.lines.flatMap((at) => lines[at] ?? []);
    const keys = [`id ${squeeze(name)}`, `label ${squeeze(label)}`];
    const id = keys.map((key) => known.get(key)).find(Boolean) ?? newThemeId(name, turns[0]?.id ?? '');
    learn(id, keys);
    for (const at of listed.lines) answers[at]?.add(id);
    if (labelled.has(id)) continue;
    labelled.add(id);
    const kind = listed.kind === 'request' || listed.kind === 'wish' ? listed.kind : undefined;
    facts.push({ id, name, label, ...(kind && { kind }), from: sourcesOf(turns) });
  }
  saveThemeFacts(store, facts);
  const records = lines.flatMap((turns, at) => {
    const ids = [...(answers[at] ?? [])];
    return ids.length === 0 && reply.cutIn === 'themes' ? [] : turns.map((turn) => recordOfAnswer(turn, ids));
  });
  saveSortedTurns(store, records);
  shareAnswers(store);
}

/** The id under which its sorted turns are stored. The one that the user sees may be an earlier row's, and move on. */
function homeOf({ id, ids, turns }: Theme): string {
  return ids.find((each) => turns.some(({ themes }) => themes?.includes(each))) ?? id;
}
