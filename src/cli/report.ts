import type { Command } from 'commander';
import { FORMS } from '../agents/forms/table.js';
import { type Effect, reportEffects } from '../lessons/report/report.js';
import { resolveLesson } from '../lessons/review/resolve.js';
import { excerpt, plural } from '../text/cut.js';
import { addAnswering } from './answer.js';
import { SINCE_FLAG } from './flags.js';
import { joinLines } from './output.js';
import { alignColumns, localDay } from './wording.js';

const CAVEAT = 'These are counts. They do not show that a lesson caused a change.';
const LISTED_TURNS = 30;
const QUOTE_CHARS = 100;

export function addCommands(program: Command): void {
  addAnswering(program, 'report', 'Whether each installed lesson is loaded, and whether you still have to say it.', {
    options: [SINCE_FLAG],
    readsFirst: true,
    work(store, workspace, reference: string | undefined, flags: { since?: number }) {
      const wanted = reference === undefined ? undefined : resolveLesson(store, reference).id;
      return reportEffects(store, workspace, flags).filter(({ id }) => wanted === undefined || id === wanted);
    },
    describe(effects, reference: string | undefined) {
      if (reference !== undefined) return effects[0] ? describeEffect(effects[0]) : 'That lesson is not active.';
      return effects[0] ? tabulateEffects(effects) : 'No lesson is installed yet. Run "skillmine review".';
    },
  }).argument('[lesson]', 'an id or a name: show that lesson alone, with its timeline and the turns that were counted');
}

function tabulateEffects(effects: Effect[]): string {
  const rows = effects.map((effect) => [
    effect.name,
    effect.form,
    FORMS[effect.form].load === 'session' ? 'always' : String(effect.loaded),
    describeRate(effect, 'before'),
    describeRate(effect, 'since'),
    describeVerdict(effect),
  ]);
  return joinLines(
    alignColumns([['LESSON', 'FORM', 'LOADED', 'BEFORE', 'SINCE', 'VERDICT'], ...rows]),
    '',
    effects.map(({ name, check_summary: summary }) => !!summary && `${name}: ${summary}`),
    effects.map(
      ({ name, form, reason, verdict, mistake }) =>
        (!!mistake || form === 'command' || verdict === 'in use') && `${name}: ${reason}`,
    ),
    effects.some(({ sessions_unmined: waiting }) => waiting > 0) &&
      'Some turns wait to be sorted, and are not counted yet. Run "skillmine".',
    'BEFORE and SINCE the install: the sessions in which you said it, of those in which you typed.',
    CAVEAT,
    'Next: "skillmine report NAME" shows why, and each time that you said it.',
  );
}

function describeEffect(effect: Effect): string {
  const { name, form, scope, installed, reason, loaded, said, timeline } = effect;
  if (effect.mistake) return joinLines(`${name}: ${describeVerdict(effect)}. ${reason}`, effect.check_summary, CAVEAT);
  const rows = timeline.map((period, index) => [
    localDay(period.start),
    ...[period.sessions, period.loaded, period.guard_blocks, period.corrections].map(String),
    period.since_install && !timeline[index - 1]?.since_install ? '<- installed' : '',
  ]);
  return joinLines(
    `${name}: ${describeVerdict(effect)}. ${reason}`,
    `A ${scope} ${form}, installed on ${localDay(installed)}.`,
    FORMS[form].load === 'session'
      ? `A rule is always in context, so each session counts as a load: ${loaded}.`
      : `Loaded ${plural(effect.skill_loads, 'time')}, and injected ${plural(effect.injections, 'time')}.`,
    effect.guard_blocks > 0 && `Its guard blocked a reply ${plural(effect.guard_blocks, 'time')}.`,
    effect.check_summary,
    `You said it in ${describeRate(effect, 'before')} sessions before, and in ${describeRate(effect, 'since')} since.`,
    '',
    alignColumns([['FROM', 'SESSIONS', 'LOADED', 'BLOCKED', 'SAID', ''], ...rows]),
    '',
    ...said
      .slice(-LISTED_TURNS)
      .map(({ time, quote }) => `${localDay(time)}  ${excerpt(quote, QUOTE_CHARS) || '(its words are gone)'}`),
    said.length > LISTED_TURNS && `These are the last ${LISTED_TURNS} of ${said.length}. --json has them all.`,
    CAVEAT,
  );
}

/** The sessions in which the user said it, or in which the mistake was made. */
function describeRate(effect: Effect, when: 'before' | 'since'): string {
  const count = effect.mistake?.[when].failed_in ?? effect[`corrections_${when}`];
  const sessions = effect.mistake?.[when].sessions ?? effect[`sessions_${when}`];
  return `${count} of ${sessions}${sessions > 0 ? ` (${Math.round((100 * count) / sessions)}%)` : ''}`;
}

function describeVerdict({ verdict }: Effect): string {
  return verdict === 'too early' ? 'too early to tell' : verdict;
}
