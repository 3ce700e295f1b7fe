import { FORMS } from '../forms/table.js';
import { resolveLesson } from '../review/lessons.js';
import { plural } from '../text/cut.js';
import { type Effect, reportEffects } from '../track/report.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { alignColumns } from './candidate-text.js';
import { createProgram, runProgram } from './program.js';

const CAVEAT = 'These are counts. They do not show that a lesson caused a change.';

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'report',
    'Whether each installed lesson is loaded, and whether you still have to say it.',
  )
    .argument('[lesson]', 'an id or a name: show that lesson alone, with its timeline')
    .option(...JSON_FLAG)
    .action((reference: string | undefined, flags: Flags) =>
      answer(
        flags,
        (store, workspace) => {
          const wanted = reference === undefined ? undefined : resolveLesson(store, reference).id;
          return reportEffects(store, workspace).filter(({ id }) => wanted === undefined || id === wanted);
        },
        ([first, ...others]) => {
          if (reference !== undefined) return first ? describeEffect(first) : 'That lesson is not active.';
          return first ? tabulateEffects([first, ...others]) : 'No lesson is installed yet. Run "skillmine review".';
        },
      ),
    );
  await runProgram(program, args);
}

function tabulateEffects(effects: Effect[]): string {
  const rows = effects.map((effect) => [
    effect.name,
    effect.form,
    FORMS[effect.form].load === 'session' ? 'always' : String(effect.loaded),
    `${effect.corrections_before} of ${effect.sessions_before}`,
    `${effect.corrections_since} of ${effect.sessions_since}`,
    String(effect.sessions_unmined),
    effect.verdict,
  ]);
  return [
    alignColumns([['LESSON', 'FORM', 'LOADED', 'BEFORE', 'SINCE', 'UNMINED', 'VERDICT'], ...rows]),
    '',
    'BEFORE and SINCE the install: sessions in which you gave the correction, of all in its scope.',
    CAVEAT,
    '"skillmine report NAME" shows one lesson with its timeline.',
  ].join('\n');
}

function describeEffect(effect: Effect): string {
  const { name, form, scope, installed, verdict, reason, loaded, outcomes, timeline } = effect;
  const { success, meh, failure } = outcomes;
  const rows = timeline.map((period, index) => [
    period.start.slice(0, 10),
    ...[period.sessions, period.loaded, period.guard_blocks, period.corrections].map(String),
    period.since_install && !timeline[index - 1]?.since_install ? '<- installed' : '',
  ]);
  return [
    `${name}: ${verdict}. ${reason}`,
    `A ${scope} ${form}, installed on ${installed.slice(0, 10)}.`,
    FORMS[form].load === 'session'
      ? `A rule is always in context, so each session counts as a load: ${loaded}.`
      : `Loaded ${plural(effect.skill_loads, 'time')}, and injected ${plural(effect.injections, 'time')}.`,
    `Of those ${plural(success + meh + failure, 'task')}: ${success} went well, ${failure} badly, ${meh} neither.`,
    `Its guard blocked a reply ${plural(effect.guard_blocks, 'time')}.`,
    `Corrected in ${effect.corrections_before} of ${plural(effect.sessions_before, 'session')} before, and in ` +
      `${effect.corrections_since} of ${effect.sessions_since} since (${effect.sessions_unmined} not mined yet).`,
    '',
    alignColumns([['FROM', 'SESSIONS', 'LOADED', 'BLOCKED', 'CORRECTED', ''], ...rows]),
    '',
    CAVEAT,
  ].join('\n');
}
