// Finds the command and loads only its module, since some commands need libraries that are slow to load.
import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { COMMANDS } from './commands.js';
import { tellOfLoss } from './loss.js';
import { reportError } from './output.js';

async function main(args: string[]): Promise<void> {
  if (args[0] === 'help') return main([...args.slice(1), '--help']);
  if (args[0] === 'hook') return (await import('./hook.js')).run(args.slice(1));
  // Wrong usage exits with status 2. Subcommands inherit that.
  const program = new Command('skillmine')
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2));
  const load = COMMANDS.find(({ name }) => name === args[0])?.load ?? (() => import('./root.js'));
  (await load()).addCommands(program, args);
  // V8 lets its heap grow to several times what is in use, which on a long history is hundreds of MiB.
  setFlagsFromString('--heap-growing-percent=20');
  await program.parseAsync(args, { from: 'user' });
}

main(process.argv.slice(2)).then(tellOfLoss).catch(reportError);
