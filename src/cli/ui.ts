import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { type Command, Option } from 'commander';
import { messageOf } from '../core/errors.js';
import { asObject, parseJson } from '../core/json.js';
import { answerCall } from '../web/api.js';
import { servePage } from '../web/server.js';
import { wholeNumber } from './flags.js';
import { print, warn } from './output.js';
import { abortOnSignals } from './signals.js';
import { openWorkspace, readWhatIsNew } from './workspace.js';

const MAX_PORT = 65_535;

interface UiFlags {
  port?: number;
  open: boolean;
  stdio?: boolean;
}

export function addCommands(program: Command): void {
  program
    .command('ui')
    .description('Review in a local web page. It runs until you press Ctrl+C.')
    .option(
      '--port <number>',
      'a port of 127.0.0.1; by default 7645, or a free one if that is taken',
      wholeNumber(0, MAX_PORT),
    )
    .option('--no-open', 'print the link, and open no browser')
    .addOption(new Option('--stdio', 'answer the editor extension').hideHelp())
    .action((flags: UiFlags) => (flags.stdio ? answerLines() : serve(flags)));
}

async function serve(flags: UiFlags): Promise<void> {
  const signal = abortOnSignals();
  const workspace = openWorkspace();
  // The first screen is the repeats, so what is new is read before it opens. No model is asked.
  await readWhatIsNew(workspace, signal);
  const server = await servePage(openWorkspace, flags.port);
  print(server.url);
  if (process.stderr.isTTY)
    warn('Open this link, if no browser has. Whoever has it can approve lessons. Press Ctrl+C to stop.');
  // In the CommonJS bundle, an import of this ES module would miss its default export.
  const { default: open }: typeof import('open') = createRequire(import.meta.url)('open');
  if (flags.open)
    await open(server.ticketUrl).catch((error: unknown) => warn(`No browser opened: ${messageOf(error)}`));
  if (!signal.aborted) await once(signal, 'abort');
  server.close();
}

/** One JSON call a line, each answered in turn, until stdin ends. An editor's panel thus needs no port. */
async function answerLines(): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    const { method, request } = asObject(parseJson(line));
    print(JSON.stringify(await answerCall(openWorkspace, String(method), request)));
  }
}
