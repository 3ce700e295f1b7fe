import { previewPass } from '../run/pass/dry-run.js';
import { plural } from '../text/cut.js';
import { print, printJson, showProgress } from './output.js';
import type { RootOptions } from './root-options.js';
import { abortOnSignals } from './signals.js';
import { nothingFound } from './wording.js';
import { openWorkspace } from './workspace.js';

export async function dryRun({ full, remine, json }: RootOptions): Promise<void> {
  const workspace = openWorkspace();
  const signal = abortOnSignals();
  const preview = await previewPass(workspace, { full, remine, signal, onProgress: showProgress });
  showProgress('');
  if (signal.aborted) return;
  if (json) return printJson(preview);
  const { prompts, backlog } = preview;
  if (preview.files === 0 && backlog === 0) return print(nothingFound(preview.roots));

  for (const [index, { destination, text, moments, tokens }] of prompts.entries()) {
    const size = `${text.length} characters, about ${tokens} tokens, ${plural(moments, 'moment')}`;
    const route = destination ? `for ${destination}` : 'not to be sent, since no model is in use';
    print(`===== Prompt ${index + 1} of ${prompts.length}: ${size}; ${route} =====\n${text}\n`);
  }
  const sent = prompts.filter((prompt) => prompt.destination).length;
  print(
    `A pass would send ${plural(sent, 'prompt')}. The backlog holds ${plural(backlog, 'moment')}. Nothing was sent or saved.`,
  );
  if (sent < prompts.length)
    print('No model is in use, so the local rules would mine these. docs/models.md says how to set one up.');
  if (sent > 0)
    print('The themes that the model finds go back to it with their counts, for it to write their lessons.');
  if (sent > 0 && workspace.config.model_judge) {
    print('If lessons are found, they go back to the same place for a second opinion, within the same budget.');
  }
  if (prompts.length > 0) print('Next: "skillmine" mines them.');
}
