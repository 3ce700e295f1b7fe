import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createMachine } from './machine.js';
import { draft } from './records.js';
import { writeProgram } from './scratch.js';

/** A machine under `auto` with one Claude Code session, and stand-ins for both CLIs that log what they are sent. */
export function withBothClis(events = []) {
  const machine = createMachine({ model_judge: false });
  const log = (name) =>
    `if (process.argv.some((arg) => arg === '-p' || arg === '-')) require('fs').appendFileSync(process.env.HOME + '/${name}.log', require('fs').readFileSync(0));`;
  const reply = JSON.stringify(JSON.stringify([draft()]));
  writeProgram(
    join(machine.bin, 'claude'),
    `${log('claude')} for (const event of [...${JSON.stringify(events)}, { type: 'result', result: ${reply} }]) console.log(JSON.stringify(event))`,
  );
  writeProgram(
    join(machine.bin, 'codex'),
    `${log('codex')} for (const event of [{ type: 'item.completed', item: { type: 'agent_message', text: '[]' } }, { type: 'turn.completed', usage: {} }]) console.log(JSON.stringify(event))`,
  );
  const sent = (name) =>
    existsSync(join(machine.home, `${name}.log`)) ? readFileSync(join(machine.home, `${name}.log`), 'utf8') : '';
  machine.correct('for Anthropic: use pnpm');
  return { machine, sent };
}
