// The prompt that has a model write lessons: the largest themes and mistakes, each whole, and then the best of the agent's work.

import type { Draft } from '../../../state/generated/draft.js';
import type { ThemeFact } from '../../../state/generated/theme.js';
import type { Mined } from '../../core/candidate.js';
import { UsageError } from '../../core/errors.js';
import { uniqueBy } from '../../core/group.js';
import type { Moment } from '../../core/moment.js';
import type { Themes } from '../../find/themes/load.js';
import { anchorOf, sourcesOf } from '../../find/themes/record.js';
import { saveThemeFacts } from '../../store/themes.js';
import { plural } from '../../text/cut.js';
import type { Gate } from '../backends/gate.js';
import { BRIEF, EDITING, instructionsFor, WRITING } from '../instructions.js';
import { isSuspect, type Job, nextToTry } from '../job.js';
import { causesIn, withMistake } from '../mistakes.js';
import { closedObject, frame, joinParts, listOf, type Part, roomFor, sizeOf, takeFitting } from '../prompt.js';
import { DRAFT_FIELDS, EDIT_FIELDS, entriesIn, type Reply } from '../reply.js';
import { withCheckFor } from '../rules/mistakes.js';
import type { Tied } from '../score/admit.js';
import type { Planning } from '../sort/job.js';
import { nameOf } from '../sort/known.js';
import { withTheme } from '../themes.js';
import { type Paragraph, paragraphCausing, paragraphsCalled, showParagraphs } from '../written.js';
import { backgroundFor, lessonsSoFar } from './background.js';
import { describeMistake, describeTheme } from './counts.js';
import type { DueMistake, DueTheme } from './due.js';
import { packWork } from './work.js';

/** The reply has to hold a whole lesson for each. */
const TOKENS_PER_LESSON = 600;
/** Below this size of prompt, the full instructions would crowd out the excerpts. */
const ROOM_FOR_FULL_TEXT = 10_000;
const MIN_ROOM_CHARS = 300;
const BACKGROUND_SHARE = 0.05;
/** Work holds few lessons for its size, so it gets no more than this, in one prompt of a pass. */
const WORK_CHARS = 18_000;
const SCHEMA = closedObject({
  written: listOf({ theme: { type: 'string' }, paragraph: { type: 'string' } }),
  dismissed: { type: 'array', items: { type: 'string' } },
  candidates: listOf(DRAFT_FIELDS),
  edits: listOf(EDIT_FIELDS),
});

/** A theme or a mistake as it stands in a prompt. */
interface Case<Of = DueTheme> extends Part {
  /** What the model calls it. */
  label: string;
  due: Of;
  moments: Moment[];
  /** The user's own instructions that bear on it. For a mistake, the paragraph that causes it. */
  paragraphs: Paragraph[];
}

/** `withWork`: no prompt of this pass has shown the agent's work yet. */
export function planWriting(
  planning: Planning,
  loaded: Themes,
  waiting: (DueTheme | DueMistake)[],
  withWork: boolean,
): Job | null {
  const { gate, route, promptChars } = planning;
  const task = `${WRITING}\n\n${EDITING}`;
  const full = instructionsFor(task, gate);
  const isBrief = promptChars - full.length + task.length < ROOM_FOR_FULL_TEXT;
  const instructions = isBrief ? instructionsFor(BRIEF, gate) : full;
  const backgroundChars = Math.floor(promptChars * BACKGROUND_SHARE);
  const room = roomFor(instructions, promptChars) - backgroundChars;
  if (room < MIN_ROOM_CHARS)
    throw new UsageError('A prompt has no room for excerpts. Raise "max_prompt_chars", or shorten the "prompt_file".');

  const cases: Case<DueTheme | DueMistake>[] = [];
  let paragraphs: Paragraph[] = [];
  const used = (): number => sizeOf([...cases, ...showParagraphs(paragraphs)]);
  for (const due of nextToTry(waiting).slice(0, Math.ceil(gate.budget.outputTokens / TOKENS_PER_LESSON))) {
    const number = cases.length + 1;
    const shown =
      'theme' in due
        ? caseOfTheme(due, `T${number}`, loaded, room, planning)
        : caseOfMistake(due, `M${number}`, room, planning);
    if (used() + shown.text.length >= room) break;
    cases.push(shown);
    const near = shown.paragraphs.filter(({ digest }) => !paragraphs.some((each) => each.digest === digest));
    const fitting = near.filter(
      (_, at) => sizeOf([...cases, ...showParagraphs([...paragraphs, ...near.slice(0, at + 1)])]) < room,
    );
    paragraphs = [...paragraphs, ...fitting];
  }
  const hasRoomForWork = withWork && cases.length === waiting.length && !waiting.some(isSuspect);
  const workChars = Math.min(WORK_CHARS, room);
  const work = hasRoomForWork ? packWork(planning, Math.min(workChars, room - used()), cases.length > 0) : null;
  if (cases.length === 0 && !work) return null;

  const moments = [...cases.flatMap((each) => each.moments), ...(work?.moments ?? [])];
  const parts = [...cases, ...showParagraphs(paragraphs), ...(work?.parts ?? [])];
  const themes = cases.filter((each): each is Case => 'theme' in each.due);
  const mistakes = cases.filter((each): each is Case<DueMistake> => 'mistake' in each.due);
  const about = [
    themes.length > 0 && plural(themes.length, 'theme'),
    mistakes.length > 0 && plural(mistakes.length, 'mistake'),
    work && plural(work.items.length, 'task'),
  ];
  return {
    purpose: 'mine',
    title: `Writing lessons from ${about.filter(Boolean).join(' and ')}`,
    instructions: isBrief || paragraphs.length > 0 ? instructions : instructionsFor(WRITING, gate),
    input: frame('excerpts', parts, backgroundFor(moments, backgroundChars, gate, route)),
    schema: SCHEMA,
    items: [...cases.map(({ due }) => due), ...(work?.items ?? [])],
    moments,
    paragraphs,
    causes: new Map(mistakes.flatMap((each) => each.moments.map(({ id }) => [id, each.paragraphs[0]?.digest]))),
    fullness: sizeOf(parts) / workChars,
    tie: (candidate, draft) => tieToMistake(candidate, draft, mistakes, gate) ?? tieToTheme(candidate, draft, themes),
    unreached(drafts) {
      const last = cases.findLastIndex(({ label }) => drafts.some(({ themes }) => themes?.includes(label)));
      // If it reached none, the same prompt would be paid for again and again.
      return last < 0 ? [] : [...cases.slice(last + 1).map(({ due }) => due), ...(work?.items ?? [])];
    },
    accept: (reply, drafts) => saveThemeFacts(gate.store, factsIn(reply, drafts, themes, paragraphs)),
  };
}

function caseOfTheme(due: DueTheme, label: string, loaded: Themes, room: number, { gate, route }: Planning): Case {
  const { theme } = due;
  const name = theme.sortedBy === 'model' ? nameOf(theme, gate, route) : undefined;
  const kind =
    theme.sortedBy === 'model' ? `a ${theme.kind === 'request' ? 'routine job' : 'wish'}` : 'grouped by its words';
  const heading = { text: `\n## ${label}, ${kind}${name ? `: ${name.text}` : ''}`, material: name?.material ?? [] };
  const counts = describeTheme(theme, loaded, room / 2, gate, route);
  const known = takeFitting(lessonsSoFar(due, gate, route), room - sizeOf([heading, counts]) - 1);
  const all = [...due.near, ...paragraphsCalled(theme, gate, route)];
  const paragraphs = uniqueBy(all, ({ digest }) => digest);
  return { ...joinParts([heading, counts, ...known]), label, due, moments: counts.moments, paragraphs };
}

function caseOfMistake(due: DueMistake, label: string, room: number, { gate, route }: Planning): Case<DueMistake> {
  const cause = paragraphCausing(due.mistake, gate, route);
  const heading = { text: `\n## ${label}, a mistake${cause ? ' that a paragraph below asks for' : ''}`, material: [] };
  const counts = describeMistake(due.mistake, room / 2, gate);
  const known = takeFitting(lessonsSoFar(due, gate, route), room - sizeOf([heading, counts]) - 1);
  const paragraphs = cause ? [cause] : [];
  return { ...joinParts([heading, counts, ...known]), label, due, moments: counts.moments, paragraphs };
}

/** A draft belongs to the mistake whose failure it quotes, unless it names another case. */
function tieToMistake(
  candidate: Mined,
  draft: Draft,
  cases: Case<DueMistake>[],
  { store, workspace }: Gate,
): Tied | undefined {
  const isQuoted = ({ moments }: Case<DueMistake>): boolean =>
    candidate.evidence.some(({ moment }) => moments.some(({ id }) => id === moment));
  const named = cases.filter(({ label }) => candidate.evidence.length > 0 && draft.themes?.includes(label));
  const own = (draft.themes?.length ? named : cases.filter(isQuoted).slice(0, 1)).map(({ due }) => due);
  if (!own[0]) return undefined;
  const tied = own.reduce((each, { mistake }) => withMistake(each, mistake), candidate);
  const causeOf = causesIn(store, workspace);
  const [cause] = own.flatMap(({ mistake }) => causeOf(mistake) ?? []);
  const { mistake, cover: replaces } = own[0];
  if (!cause) return { tied: withCheckFor(store, workspace, tied, mistake), replaces };
  const doubt = `line ${cause.line} of your instructions asks for what fails, and a second rule would contradict it`;
  return { tied: { ...tied, signals: { ...tied.signals, doubt } }, replaces };
}

/** A draft belongs to the themes that it names. If it names none, it belongs to the one that has all the turns it quotes. */
function tieToTheme(candidate: Mined, draft: Draft, cases: Case[]): Tied {
  const quoted = candidate.evidence.filter(({ voice }) => voice === 'user').map(({ moment }) => moment);
  const holding = cases.filter(({ due }) => quoted.every((id) => due.theme.turns.some((turn) => turn.id === id)));
  const named = cases.filter(({ label }) => draft.themes?.includes(label));
  const own = quoted.length === 0 ? [] : named.length > 0 ? named : holding.slice(0, 1);
  return {
    tied: own.reduce((each, { due }) => withTheme(each, due.theme), candidate),
    replaces: own.map(({ due }) => due.cover).find(Boolean),
  };
}

/** What the reply says of the themes themselves. */
function factsIn(reply: Reply, drafts: Draft[], cases: Case[], paragraphs: Paragraph[]): Omit<ThemeFact, 'v'>[] {
  return cases.flatMap(({ label, due: { theme } }) => {
    const { id, kind, sortedBy, turns } = theme;
    const facts = anchorOf(theme);
    const named = entriesIn(reply, 'written').find((entry) => entry.theme === label)?.paragraph;
    const paragraph = paragraphs.find((_, at) => named === `P${at + 1}`);
    if (paragraph)
      facts.push({ id, written: { file: paragraph.file, digest: paragraph.digest }, from: sourcesOf(turns) });
    else if (reply.lists.written && reply.cutIn !== 'written' && paragraphs.length > 0)
      facts.push({ id, written: null });
    const labels = drafts.find(({ themes }) => themes?.includes(label))?.themes;
    if (!labels && sortedBy === 'words' && reply.lists.dismissed?.includes(label)) facts.push({ id, dismissed: true });
    // Themes of one kind that share their lesson are one theme.
    const home = cases.find((each) => labels?.includes(each.label) && each.due.theme.kind === kind)?.due.theme;
    return home && home !== theme ? [...facts, { id, joined: home.id }] : facts;
  });
}
