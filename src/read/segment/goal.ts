// Whether a later command is another try at what an earlier one failed to do.
import { type Command, isInlineScript, readCommands } from '../../text/shell/command.js';
import type { OpenCall } from './state.js';

/** With one of these, a command passes without doing the job. */
const SIDESTEPS = /^--(?:help|version|dry-run|continue|abort|skip|collect-only|list)$/;
const SELECTS_TESTS =
  /^(?:-[kmt]|-run|--(?:grep|filter|ignore|deselect|exclude|testNamePattern|testPathPatterns?))(?:=|$)/;
const TAKES_NO_VALUE = /^(?:--|-[vqxs]+|-race|--verbose)$/;

/** Calls are parsed only once something has failed, and then once each. */
const parsed = new WeakMap<OpenCall, Command[]>();

export function commandsOf(call: OpenCall): Command[] {
  const commands = parsed.get(call) ?? readCommands(call.command);
  parsed.set(call, commands);
  return commands;
}

export function hasSameGoal(failed: OpenCall, later: OpenCall): boolean {
  if (failed.command === later.command) return true;
  const wanted = commandsOf(failed);
  return wanted.length > 0 && wanted.every((each) => commandsOf(later).some((tried) => isSameJob(each, tried)));
}

/** The arguments that are neither options nor their values, nor a message. */
export function operandsOf({ args }: Command): string[] {
  const isValue = (before = ''): boolean => /^-[^=]*$/.test(before) && !TAKES_NO_VALUE.test(before);
  return args.filter((arg, index) => !/^-|\s/.test(arg) && !isValue(args[index - 1]));
}

/** The options that pick tests by name, with their values. */
export function selectorsOf({ args }: Command): string[] {
  const picks = (arg = ''): boolean => SELECTS_TESTS.test(arg);
  return args.filter((arg, index) => picks(arg) || (picks(args[index - 1]) && !args[index - 1]?.includes('=')));
}

function isSameJob(wanted: Command, tried: Command): boolean {
  if (isInlineScript(wanted) || isInlineScript(tried)) return wanted.args.join() === tried.args.join();
  const added = tried.args.filter((arg) => !wanted.args.includes(arg));
  if (added.some((arg) => SIDESTEPS.test(arg)) || !hasSameName(wanted, tried)) return false;
  const [before, after] = [operandsOf(wanted), operandsOf(tried)];
  const covers = before.every((operand) => tried.args.includes(operand));
  if (wanted.kind !== 'check')
    return covers || before.filter((operand) => after.includes(operand)).length * 2 > before.length;
  // A run of other or fewer tests does not show that the failed ones pass now.
  const selected = selectorsOf(tried).join(' ');
  if (selected && selected !== selectorsOf(wanted).join(' ')) return false;
  // The test filter is gone and new options came in, so this run checks something else.
  if (!selected && selectorsOf(wanted).length > 0 && added.some((arg) => /^--(?!verbose)/.test(arg))) return false;
  return after.length === 0 || after.includes('./...') || (before.length > 0 && covers);
}

function hasSameName(wanted: Command, tried: Command): boolean {
  const [tool = '', ...subcommands] = wanted.name;
  const [other = '', ...others] = tried.name;
  const sameTool = tool.replace(/[\d.]+$/, '') === other.replace(/[\d.]+$/, '');
  // Another tool may do the same job, as pnpm does for npm.
  return subcommands.join() === others.join() && (sameTool || isAlike(tool, other));
}

function isAlike(tool: string, other: string): boolean {
  const families = [/^(?:npm|pnpm|yarn|bun)$/, /^(?:docker|podman)$/, /^gradlew?$/, /^mvnw?$/, /^g?make$/];
  return families.some((family) => family.test(tool) && family.test(other));
}
