// What the writer is shown of a theme or a mistake: counts, and not anecdotes.

import { firstOfEach, groupBy, largestGroups, uniqueBy } from '../../core/group.js';
import { materialOfMoment, materialOfTask } from '../../core/material.js';
import { type Moment, type MomentLine, renderLines } from '../../core/moment.js';
import { countSessions, sessionKey } from '../../core/session-key.js';
import type { Theme, ThemeTurn } from '../../core/theme.js';
import type { Mistake } from '../../find/mistakes/group.js';
import { MIN_SESSIONS } from '../../find/themes/by-words.js';
import type { Themes } from '../../find/themes/load.js';
import { countSteps, tasksAfter } from '../../find/themes/steps.js';
import { refusedIn, wordingsOf } from '../../find/themes/wordings.js';
import { knownProjects } from '../../read/project/known.js';
import { lastPart } from '../../read/project/paths.js';
import type { StoredTask } from '../../store/sessions.js';
import { ends, excerpt, plural } from '../../text/cut.js';
import type { Gate } from '../backends/gate.js';
import type { Route } from '../backends/routes.js';
import { momentOfFailure } from '../mistakes.js';
import { joinParts, type Part, section, takeFitting } from '../prompt.js';
import { nameOf } from '../sort/known.js';
import { calledWith } from '../written.js';

/** The most that each part of a theme may take. All shrink together where a prompt has less room than their sum. */
const CHARS = { wordings: 1500, steps: 400, commands: 700, failures: 250, company: 450 };
const WORDING_CHARS = 320;
const MAX_STEPS = 10;
/** How many of the latest times are counted apart, to show a habit that has changed. */
const LATELY = 5;
const MAX_PROJECTS = 4;
const EXAMPLES = 5;
const EXAMPLES_CHARS = 1600;

/** A line, and the moments in which a quote of it is found. */
type Line = Part & { moments?: Moment[] };

/** `theme` has only the turns that may take the route. */
export function describeTheme(theme: Theme, loaded: Themes, room: number, gate: Gate, route: Route): Required<Line> {
  const { turns } = theme;
  const scale = Math.min(1, room / Object.values(CHARS).reduce((sum, chars) => sum + chars));
  const tasks = tasksAfter(gate.store, turns).filter((task) => gate.allows(route, materialOfTask(task)));
  const moments: Moment[] = [];
  const list = (heading: string, lines: Line[], part: keyof typeof CHARS): Part[] => {
    const taken = takeFitting(lines, CHARS[part] * scale);
    moments.push(...taken.flatMap((line) => line.moments ?? []));
    return section(heading, taken, Number.POSITIVE_INFINITY);
  };
  const steps = countSteps(tasks, Math.min(2, tasks.length), MAX_STEPS);
  const latest = tasks.slice(-LATELY);
  const counts = steps.map(({ name, runs }) => {
    const lately = tasks.length > LATELY ? `, ${runs.filter(({ task }) => latest.includes(task)).length}` : '';
    const material = runs.map(({ task }) => materialOfTask(task));
    return { text: `- ${gate.redact(name)}: ${runs.length}${lately}`, material };
  });
  // One run of each step comes before a second of any.
  const examples = [1, 2].flatMap((back) => steps.flatMap(({ runs }) => runs.at(-back) ?? []));
  const commands = uniqueBy(examples, ({ step }) => step.text).map(({ task, step }) =>
    taskLine(task, ['ran', step.text], '', gate),
  );
  const company = [...calledLines(theme, gate), ...companyLines(theme, loaded, gate, route)];
  const ofLatest = tasks.length > LATELY ? `, and of the last ${LATELY}` : '';
  const parts = [
    ...list(describeCounts(theme, loaded, gate), wordingLines(theme, WORDING_CHARS * scale, gate), 'wordings'),
    ...list(`What the agent ran next, in the usual order (times of ${tasks.length}${ofLatest}):`, counts, 'steps'),
    ...list('Some of those commands, whole:', commands, 'commands'),
    ...list('What failed more than once:', failureLines(tasks, gate), 'failures'),
    ...list('Said with it, or straight after:', company, 'company'),
  ];
  const { text, material } = joinParts(parts);
  // The heading tells of every turn, if only by its project's name.
  const places = turns.map((turn) => ({ text: '', from: [{ ...turn, visited: [] }] }));
  return { text, material: [...material, ...places], moments };
}

function describeCounts({ turns, sessions }: Theme, loaded: Themes, { store, redact }: Gate): string {
  const projects = knownProjects(store.paths);
  const used = turns.map(({ project }) => lastPart(projects.idOf(project)) || 'none');
  const names = largestGroups(used, String)
    .slice(0, MAX_PROJECTS)
    .map((same) => `${excerpt(redact(same[0] ?? ''), 32)} ${same.length}`);
  const all = countSessions(loaded.turns);
  const until = dayOf(loaded.turns.at(-1));
  return `Said ${plural(turns.length, 'time')}, in ${sessions} of ${plural(all, 'session')}${until && ` up to ${until}`}. By project: ${names.join(', ')}. Each wording, with its count and last date:`;
}

/** The commonest and the latest take turns. What was said seldom comes with what stood around it. */
function wordingLines({ turns, sessions }: Theme, chars: number, { redact }: Gate): Line[] {
  const commonest = wordingsOf(turns);
  const place = new Map(turns.map((turn, at) => [turn, at]));
  const lastOf = ({ turns: same }: (typeof commonest)[number]): number => place.get(same.at(-1) as ThemeTurn) ?? 0;
  const newest = commonest.toSorted((a, b) => lastOf(b) - lastOf(a));
  const order = new Set(commonest.flatMap((wording, at) => [wording, newest[at] ?? wording]));
  return [...order].map(({ turns: same }) => {
    const turn = same.at(-1) as ThemeTurn;
    const isSeldom = sessions < MIN_SESSIONS;
    const lines = turn.lines
      .filter(([role]) => isSeldom || role === 'user' || (role === 'denied' && refusedIn(turn)))
      .map(([role, text]): MomentLine => {
        const shown = role === 'user' && text.length > chars && !isSeldom ? turn.quote : text;
        return [role, ends(redact(shown), Math.ceil(isSeldom ? 2 * chars : chars))];
      });
    const count = [`${same.length}×`, dayOf(turn)].filter(Boolean).join(', ');
    const moment = { ...turn, lines };
    const text = renderLines(lines).replace(/^USER:/m, `USER (${count}):`);
    return { text, material: [materialOfMoment(moment)], moments: [moment] };
  });
}

function failureLines(tasks: StoredTask[], gate: Gate): Line[] {
  const failures = tasks.flatMap((task) =>
    task.steps.flatMap(({ text, error }) => (error ? { task, text, error } : [])),
  );
  return [...groupBy(failures, ({ error }) => error).values()]
    .map((same) => ({ same, times: new Set(same.map(({ task }) => task)).size }))
    .filter(({ times }) => times > 1)
    .sort((a, b) => b.times - a.times)
    .flatMap(({ same: [first], times }) =>
      first
        ? taskLine(first.task, ['failed', `${ends(first.text, 80)} → ${ends(first.error, 100)}`], ` (${times}×)`, gate)
        : [],
    );
}

function taskLine(task: StoredTask, [role, raw]: MomentLine, count: string, { redact }: Gate): Line {
  const text = redact(raw);
  const moment: Moment = { ...task, task: task.id, kind: 'said', priority: 0, extent: 0, lines: [[role, text]] };
  return { text: `${role.toUpperCase()}${count}: ${text}`, material: [materialOfTask(task)], moments: [moment] };
}

function calledLines(theme: Theme, { store, redact }: Gate): Line[] {
  return calledWith(store, theme).map(({ name, sessions, place }) => ({
    text: `- a call of /${redact(name)}: ${plural(sessions, 'session')}`,
    material: [{ text: name, from: [place] }],
  }));
}

/** The other themes that often come in the same turn or the next. A wish about a job belongs in its command. */
function companyLines(theme: Theme, { themes, turns }: Themes, gate: Gate, route: Route): Line[] {
  const own = new Set(theme.turns.map(({ id }) => id));
  const near = new Set(own);
  for (const session of groupBy(turns, sessionKey).values())
    for (const [at, { id }] of session.entries()) if (own.has(id)) near.add(session[at + 1]?.id ?? id);
  return themes
    .filter((other) => other.id !== theme.id && other.sortedBy === 'model' && !other.dismissed)
    .map((other) => ({ other, shared: other.turns.filter(({ id }) => near.has(id)) }))
    .filter(({ shared }) => shared.length > 1)
    .sort((a, b) => b.shared.length - a.shared.length)
    .flatMap(({ other, shared }) => {
      const name = nameOf(other, gate, route);
      return name ? { text: `- ${name.text}: ${plural(shared.length, 'time')}`, material: name.material } : [];
    });
}

function dayOf(turn: Pick<Moment, 'time'> | undefined): string {
  return /^\d{4}-\d\d-\d\d/.exec(turn?.time ?? '')?.[0] ?? '';
}

export function describeMistake(mistake: Mistake, room: number, { redact }: Gate): Required<Line> {
  const { failures, sessions, command, fix, isSafeguard } = mistake;
  const latest = [...(fix ? [fix.example] : []), ...failures.toReversed()];
  const examples = firstOfEach(latest, ({ command }) => command)
    .slice(0, EXAMPLES)
    .map((failure) => momentOfFailure(failure, redact))
    .map((moment) => ({ moment, text: renderLines(moment.lines) }));
  const fitting = takeFitting(examples, Math.min(room, EXAMPLES_CHARS));
  const remedy = fix ? `What passed next, ${plural(fix.times, 'time')}: ${fix.line}` : 'No one fix followed.';
  const counts = `${command} failed ${plural(failures.length, 'time')} in ${plural(sessions, 'session')}. ${isSafeguard ? 'A safeguard refused it.' : remedy}`;
  return {
    text: [redact(counts), ...fitting.map(({ text }) => text)].join('\n'),
    material: failures.map((failure) => materialOfMoment(momentOfFailure(failure))),
    moments: fitting.map(({ moment }) => moment),
  };
}
