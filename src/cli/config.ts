import type { Command } from 'commander';
import { type ConfigChange, HARMLESS_KEYS, planConfigChange, readSetting, writeConfigChange } from '../config/write.js';
import { SkillmineError, UsageError } from '../core/errors.js';
import { mapTexts } from '../core/json.js';
import type { Setup } from '../core/workspace.js';
import { withStore } from '../store/open.js';
import { createRedactor } from '../text/redact/redact.js';
import { confirm, isPersonPresent } from './confirm.js';
import { type Flags, JSON_FLAG } from './flags.js';
import { print, printJson, wantsJson, warn } from './output.js';
import { openWithoutConfig, openWorkspace } from './workspace.js';

const PROTECTION = `Any key but these needs a person's confirmation on a terminal: ${HARMLESS_KEYS.join(', ')}.`;

export function addCommands(program: Command): void {
  const config = program
    .command('config')
    .description('Read and change settings. The comments and layout of config.json stay.');
  config
    .command('get [key]', { isDefault: true })
    .description('the value in force, or all of them, as JSON')
    .addOption(JSON_FLAG)
    .action(printSetting);
  config
    .command('set <key> <value>')
    .description(`the value is JSON, or plain text. ${PROTECTION}`)
    .addOption(JSON_FLAG)
    .action(changeSetting);
  config
    .command('unset <key>')
    .description('go back to the default, or remove a key that is unknown')
    .addOption(JSON_FLAG)
    .action((key: string, flags: Flags) => changeSetting(key, undefined, flags));
}

function printSetting(key: string | undefined): void {
  const workspace = openWorkspace();
  const value = key === undefined ? workspace.config : readSetting(workspace, key);
  // Redact piped output: an agent may be reading it, and a URL, command or pattern may hold a secret.
  const redact = process.stdout.isTTY ? String : createRedactor({ ...workspace.config, redact_secrets: true });
  printJson(mapTexts(value, redact));
}

async function changeSetting(key: string, typed: string | undefined, flags: Flags): Promise<void> {
  const setting = openWithoutConfig();
  const plan = (): ConfigChange => planConfigChange(setting, key, typed);
  const shown = plan();
  if (shown.needsPerson) await askPerson(setting, shown);

  // An agent may run several of these at once, so each is planned again under the store's write lock.
  const write = (): ConfigChange => {
    const current = plan();
    const approved = shown.needsPerson || current.needsPerson ? shown : current;
    writeConfigChange(setting, approved);
    return approved;
  };
  const change = await withStore(setting, (store) => store.write(write), { repeatable: false });
  const { value, previous, fault } = change;
  if (wantsJson(flags))
    printJson({ ok: true, action: typed === undefined ? 'unset' : 'set', key: change.key, value, previous, fault });
  else print(`${change.key} is now ${describe(value)}. It was ${describe(previous)}.`);
  if (fault) warn(`${setting.paths.config} has another fault: ${fault}`);
}

async function askPerson({ host }: Setup, { key, previous, value }: ConfigChange): Promise<void> {
  if (!isPersonPresent(host))
    throw new UsageError(
      `Changing "${key}" needs a person's confirmation, so nothing was changed. Run this command yourself, in a terminal outside any agent.`,
    );
  if (!(await confirm(`${key}\n  now: ${describe(previous)}\n  new: ${describe(value)}`, 'Change it?')))
    throw new SkillmineError('Nothing was changed.');
}

function describe(value: unknown): string {
  return JSON.stringify(value) ?? 'the default';
}
