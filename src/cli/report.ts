import { FORMS } from '../agents/forms/table.js';
import { type Effect, reportEffects } from '../lessons/report/report.js';
import { resolveLesson } from '../lessons/review/resolve.js';
import { excerpt, plural } from '../text/cut.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { alignColumns } from './candidate-text.js';
import { createProgram, parseDate, runProgram } from './program.js';
import { localDay } from './wording.js';
import { openWorkspace, readWhatIsNew } from './workspace.js';

const CAVEAT = 'These are counts. They do not show that a lesson caused a change.';

const LISTED_TURNS = 30;
const QUOTE_CHARS = 100;
export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'report',
    'Whether each installed lesson is loaded, and whether you still have to say it.',
  )
    .argument('[lesson]', 'an id or a name: show that lesson alone, with its timeline and the turns that were counted')
    .option('--since <date>', 'count only from this day, such as 2026-03-01', parseDate)
    .option(...JSON_FLAG)
    .action(async (reference: string | undefined, flags: Flags & { since?: number }) => {
      await readWhatIsNew(openWorkspace());
      await answer(
        flags,
        (store, workspace) => {
          const wanted = reference === undefined ? undefined : resolveLesson(store, reference).id;
          return reportEffects(store, workspace, flags).filter(({ id }) => wanted === undefined || id === wanted);
        },
        ([first, ...others]) => {
          if (reference !== undefined) return first ? describeEffect(first) : 'That lesson is not active.';
          return first ? tabulateEffects([first, ...others]) : 'No lesson is installed yet. Run "skillmine review".';
        },
      );
    });
  await runProgram(program, args);
}

function tabulateEffects(effects: Effect[]): string {
  const rows = effects.map((effect) => [
    effect.name,
    effect.form,
    FORMS[effect.form].load === 'session' ? 'always' : String(effect.loaded),
    ...(effect.mistake
      ? [effect.mistake.before, effect.mistake.since].map(({ failed_in, sessions }) =>
          describeRate(failed_in, sessions),
        )
      : [
          describeRate(effect.corrections_before, effect.sessions_before),
          describeRate(effect.corrections_since, effect.sessions_since),
        ]),
    describeVerdict(effect),
  ]);
  return [
    alignColumns([['LESSON', 'FORM', 'LOADED', 'BEFORE', 'SINCE', 'VERDICT'], ...rows]),
    '',
    ...effects.flatMap(({ name, check_summary: summary }) => (summary ? `${name}: ${summary}` : [])),
    ...effects.flatMap(({ name, form, reason, verdict, mistake }) =>
      mistake || form === 'command' || verdict === 'in use' ? `${name}: ${reason}` : [],
    ),
    ...(effects.some(({ sessions_unmined: waiting }) => waiting > 0)
      ? ['Some turns wait to be sorted, and are not counted yet. Run "skillmine".']
      : []),
    'BEFORE and SINCE the install: the sessions in which you said it, of those in which you typed.',
    CAVEAT,
    'Next: "skillmine report NAME" shows why, and each time that you said it.',
  ].join('\n');
}

function describeEffect(effect: Effect): string {
  const { name, form, scope, installed, reason, loaded, said, timeline } = effect;
  if (effect.mistake)
    return [`${name}: ${describeVerdict(effect)}. ${reason}`, effect.check_summary, CAVEAT].filter(Boolean).join('\n');
  const rows = timeline.map((period, index) => [
    localDay(period.start),
    ...[period.sessions, period.loaded, period.guard_blocks, period.corrections].map(String),
    period.since_install && !timeline[index - 1]?.since_install ? '<- installed' : '',
  ]);
  return [
    `${name}: ${describeVerdict(effect)}. ${reason}`,
    `A ${scope} ${form}, installed on ${localDay(installed)}.`,
    FORMS[form].load === 'session'
      ? `A rule is always in context, so each session counts as a load: ${loaded}.`
      : `Loaded ${plural(effect.skill_loads, 'time')}, and injected ${plural(effect.injections, 'time')}.`,
    effect.guard_blocks > 0 && `Its guard blocked a reply ${plural(effect.guard_blocks, 'time')}.`,
    effect.check_summary ?? false,
    `You said it in ${describeRate(effect.corrections_before, effect.sessions_before)} sessions before, ` +
      `and in ${describeRate(effect.corrections_since, effect.sessions_since)} since.`,
    '',
    alignColumns([['FROM', 'SESSIONS', 'LOADED', 'BLOCKED', 'SAID', ''], ...rows]),
    '',
    ...said
      .slice(-LISTED_TURNS)
      .map(({ time, quote }) => `${localDay(time)}  ${excerpt(quote, QUOTE_CHARS) || '(its words are gone)'}`),
    said.length > LISTED_TURNS && `These are the last ${LISTED_TURNS} of ${said.length}. --json has them all.`,
    CAVEAT,
  ]
    .filter((line) => line !== false)
    .join('\n');
}

function describeRate(corrected: number, sessions: number): string {
  return `${corrected} of ${sessions}${sessions > 0 ? ` (${Math.round((100 * corrected) / sessions)}%)` : ''}`;
}

function describeVerdict({ verdict }: Effect): string {
  return verdict === 'too early' ? 'too early to tell' : verdict;
}
