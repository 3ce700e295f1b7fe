// Finds the command and loads only its module, since some commands need libraries that are slow to load.
import { COMMANDS } from './commands.js';
import { tellOfLoss } from './loss.js';
import { reportError } from './output.js';

async function main(args: string[]): Promise<void> {
  if (args[0] === 'help') return main([...args.slice(1), '--help']);
  const command = COMMANDS.find(({ name }) => name === args[0]);
  if (command) return (await command.load()).run(args.slice(1));
  return (await import('./root.js')).run(args);
}

main(process.argv.slice(2)).then(tellOfLoss).catch(reportError);
