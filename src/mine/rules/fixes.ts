// Writes up a failure that a changed command fixed.
import type { Draft } from '../../../state/generated/draft.js';
import type { Moment } from '../../core/moment.js';
import { head } from '../../text/cut.js';
import { type Command, readCommands } from '../../text/shell/command.js';
import { termsOf } from '../../text/terms.js';
import { CONFIDENCE, isWhole, jobOf } from './wording.js';

const ERROR_CHARS = 160;
const TITLE_CHARS = 120;
const NAME_CHARS = 64;
/** The second try may have passed only because it came later. */
const TRANSIENT =
  /timed? ?out|ETIMEDOUT|ECONNRESET|EAI_AGAIN|temporar|try again|rate.?limit|\b(?:429|50[234])\b|no such host|could not resolve|network|in use|EADDRINUSE|\.lock'|interrupted/i;
/** These get past a check and leave its complaint standing. No template should teach that. */
const BYPASS =
  /^(?:sudo|-f|-k|-u|--force.*|--no-(?:verify|gpg-sign|check.*|config|sandbox|strict.*)|--insecure|--skip.*|--ignore.*|--allow-.*|--break-system-packages|--pass-?with-?no-?tests|--update-?snapshots?|--exit-zero|--max-warnings.*|--admin|--dangerously.*|-DskipTests.*|\w*(?:SKIP|HUSKY|INSECURE|NO_VERIFY|REJECT_UNAUTHORIZED)\w*=.*)$/i;
const NOT_FOUND = /command not found|: not found|not recognized as|No module named/;
const SETTING = /^(?:[A-Za-z_]\w*=|-)/;
const HOME_FOLDER = /\/(?:Users|home)\/[^/\s]+\//g;
const SECRET = /\[REDACTED[^\]]*\]/g;

interface Fix {
  /** As it failed. */
  command: Command;
  /** Such as "with NODE_ENV=test". */
  how: string;
  sure: boolean;
  /** The commands of the lesson, in order. */
  script: string[];
}

export function fixedFailure({ lines }: Moment): Draft[] {
  const [failedText = '', ...output] = (lines[0]?.[1] ?? '').split(' → ');
  const passedText = lines.at(-1)?.[1] ?? '';
  const error = head(
    (output.join(' → ').split(' ⏎ ')[0] ?? '').replaceAll('`', "'").replace(HOME_FOLDER, '~/'),
    ERROR_CHARS,
  );
  // After an edit, nobody can say what made it pass.
  if (lines.some(([role]) => role === 'edited')) return [];
  if (!isWhole(failedText) || !isWhole(passedText)) return [];
  const [failed, passed] = [failedText, passedText].map(readCommands) as [Command[], Command[]];
  const between = lines.filter(([role]) => role === 'ran').map(([, text]) => text);
  const fix =
    changedCommand(failed, passed, between.length === 0, output.join()) ?? preparedFor(failed, passed, between, error);
  // Git's own messages say what it needs.
  if (!fix || fix.command.name[0] === 'git') return [];

  const sure = fix.sure && (!TRANSIENT.test(output.join()) || /timeout/i.test(fix.how));
  const job = jobOf(fix.command);
  const title = `Run ${job} ${fix.how}`.replace(SECRET, '<secret>');
  return [
    {
      name: head(title.replace(/=\S*/g, ''), NAME_CHARS),
      title: head(title, TITLE_CHARS),
      description: `${title}. Use it when ${job} fails with "${error}".`,
      category: 'technique',
      trigger: `Running ${job}.`,
      body: `Run ${job} like this:\n\n\`\`\`sh\n${fix.script.join('\n').replace(SECRET, '<secret>')}\n\`\`\`\n\nOtherwise it fails with \`${error}\`.`,
      tags: ['fixed-failure'],
      scope: 'project',
      trace_outcome: 'success',
      outcome_reason: 'The command failed, and passed after this change.',
      llm_confidence: sure ? CONFIDENCE.sure : CONFIDENCE.likely,
      llm_utility: 0.7,
      evidence: [passedText],
    },
  ];
}

/** One command of the line gained a variable, an option or a runner, or changed its tool, and nothing else differs. */
function changedCommand(failed: Command[], passed: Command[], direct: boolean, error: string): Fix | null {
  if (failed.length !== passed.length) return null;
  const changed = failed.flatMap((each, index) => (scriptOf(each) === scriptOf(passed[index] as Command) ? [] : index));
  const [command, after] = [failed[changed[0] ?? -1], passed[changed[0] ?? -1]];
  if (changed.length !== 1 || !command || !after || command.folder !== after.folder) return null;
  const added = after.words.filter((word) => !command.words.includes(word) && word !== '--');
  const removed = command.words.filter((word) => !after.words.includes(word));
  if (added.length === 0 || added.some((word) => BYPASS.test(word))) return null;

  const script = [scriptOf(after)];
  const isTool = (word: string): boolean => word === command.words[0];
  if (removed.length > 0)
    return removed.every(isTool) ? { command, how: `as ${jobOf(after)}`, sure: false, script } : null;
  if (!SETTING.test(added[0] ?? '')) {
    const runner = after.words.slice(0, after.words.indexOf(command.words[0] ?? '')).filter((word) => word !== '--');
    const sure = direct && NOT_FOUND.test(error);
    return runner.length > 0 ? { command, how: `through ${runner.join(' ')}`, sure, script } : null;
  }
  // With other commands in between, the error itself has to point at what was added.
  const isNamed = termsOf(added.join(' ')).some((term) => term.length > 3 && termsOf(error).includes(term));
  return { command, how: `with ${added.join(' ')}`, sure: direct || isNamed, script };
}

/** The same command passed once one other had run. */
function preparedFor(failed: Command[], passed: Command[], between: string[], error: string): Fix | null {
  const [command] = failed;
  const all = passed.length > 1 ? passed : [...between.flatMap(readCommands), ...passed];
  const [first] = all;
  if (!command || !first || failed.length > 1 || all.length !== 2 || !between.every(isWhole)) return null;
  if (scriptOf(all[1] as Command) !== scriptOf(command) || first.words.some((word) => BYPASS.test(word))) return null;
  const activates = /^(?:source|\.)$/.test(first.name[0] ?? '');
  if (first.kind !== 'notable' && !activates) return null;
  return {
    command,
    how: `after ${first.words.join(' ')}`,
    sure: activates && NOT_FOUND.test(error),
    script: all.map(scriptOf),
  };
}

function scriptOf({ folder, words }: Command): string {
  return folder ? `(cd ${folder} && ${words.join(' ')})` : words.join(' ');
}
