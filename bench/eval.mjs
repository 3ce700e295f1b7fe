// Measures merging on labelled pairs, or shows the queue that saved answers give: the nth file answers the nth prompt.
import { parseArgs } from 'node:util';

const USAGE = `npm run eval -- [--embeddings URL --model NAME [--min-similarity N]] [--errors]
npm run eval -- --corpus DIR --answers DIR [--prompts DIR] [--config FILE] [--passes N]`;

const text = { type: 'string' };
const { values: options } = parseArgs({
  options: {
    ...{ embeddings: text, model: text, 'min-similarity': text, errors: { type: 'boolean' } },
    ...{ corpus: text, answers: text, prompts: text, config: text, passes: text },
  },
});

if (Boolean(options.corpus) !== Boolean(options.answers) || Boolean(options.embeddings) !== Boolean(options.model)) {
  console.error(USAGE);
  process.exitCode = 2;
} else if (options.corpus) await (await import('./eval/queue.mjs')).replayAnswers(options);
else await (await import('./eval/merging.mjs')).measureMerging(options);
