// Whether a run is the command that a check names, in any of its spellings.
import { memoize } from '../../core/memoize.js';
import { launchOf, matches, nameOf } from '../../text/shell/match.js';
import { type Run, runsOf } from '../../text/shell/runs.js';

/** The command that a check names, and then any that it wraps. */
export const patternsOf: (text: string) => Run[] = memoize(runsOf);

/**
 * `python -m pip install` is `pip install`. A check on a bare program is about how it is started, though: whoever
 * forbids `pytest` may want `python -m pytest`.
 */
export function isCommand(text: string | undefined, run: Run): boolean {
  const [pattern] = patternsOf(text ?? '');
  if (!pattern) return false;
  const launched = pattern.words.length > 1 ? launchOf(run) : null;
  return matches(pattern, run) || (launched !== null && matches(pattern, launched));
}

/** `npx tsc` is met by `pnpm tsc` too: it is the innermost program that has to pass, whatever starts it. */
export function isRequired(text: string | undefined, run: Run): boolean {
  const launched = launchOf(run);
  return spellingsOf(text ?? '').some(
    (pattern) =>
      // The shell's own `test` is not the script of that name.
      (matches(pattern, run) && nameOf(run) !== 'test') || (launched !== null && matches(pattern, launched)),
  );
}

export function spellingsOf(required: string): Run[] {
  const pattern = patternsOf(required).at(-1);
  // `pnpm --filter web test` is more than `test`.
  const choosesWorkspace = /^(?:-(?!m$)|workspace)/.test(pattern?.words[1] ?? '');
  return pattern ? [pattern, (!choosesWorkspace && launchOf(pattern)) || []].flat() : [];
}
