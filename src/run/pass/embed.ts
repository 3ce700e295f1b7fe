// The two steps that use the `embeddings` endpoint. Neither can fail a pass.

import { resolve } from 'node:path';
import { expandHome } from '../../config/paths.js';
import type { Gate } from '../../mine/backends/gate.js';
import type { Embedder } from '../../mine/backends/http/embedder.js';
import { createEmbedder } from '../../mine/backends/http/embedder.js';
import { answerFor } from '../../mine/backends/routes.js';
import { mergeByEmbedding } from '../../mine/embed/merge.js';
import { findSenses } from '../../mine/embed/turns.js';
import { EMBEDDINGS } from '../../store/embeddings.js';
import { groupThemes } from './repeats.js';

/** Before mining, so that the miner sees the themes whole. Returns its problems. */
export async function embedTurns(gate: Gate): Promise<string[]> {
  const embedder = openEmbedder(gate, ['allowed']);
  if (!embedder) return [];
  const failure = await findSenses(embedder, gate);
  await groupThemes(gate.store, gate.signal);
  return problemsOf(gate, failure);
}

export async function embedCandidates(gate: Gate): Promise<{ folded: number; problems: string[] }> {
  const embedder = openEmbedder(gate, ['allowed', 'limited']);
  if (!embedder) return { folded: 0, problems: [] };
  const { folded, failure } = await mergeByEmbedding(embedder, gate);
  return { folded, problems: problemsOf(gate, failure) };
}

function openEmbedder(gate: Gate, answers: string[]): Embedder | null {
  const { config, host, paths } = gate.workspace;
  if (!config.embeddings || gate.signal?.aborted || !answers.includes(answerFor(gate.workspace, EMBEDDINGS)))
    return null;
  const { access_token_file: file } = config.embeddings;
  return createEmbedder(
    { ...config.embeddings, ...(file && { access_token_file: resolve(paths.home, expandHome(file, host)) }) },
    host.env,
  );
}

function problemsOf({ signal }: Gate, failure: string | undefined): string[] {
  if (failure === undefined || signal?.aborted) return [];
  return [
    `Repeats were found by their words alone, since the embeddings endpoint failed (${failure}). Check "embeddings" in config.json.`,
  ];
}
