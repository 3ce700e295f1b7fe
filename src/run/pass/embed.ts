// The two steps that use the `embeddings` endpoint. Neither can fail a pass.

import { resolve } from 'node:path';
import { expandHome } from '../../config/paths.js';
import type { Consent } from '../../mine/backends/consent.js';
import type { Gate } from '../../mine/backends/gate.js';
import type { Embedder } from '../../mine/backends/http/embedder.js';
import { createEmbedder } from '../../mine/backends/http/embedder.js';
import { mergeByEmbedding } from '../../mine/embed/merge.js';
import { findSenses } from '../../mine/embed/turns.js';
import { groupThemes } from './repeats.js';

/** Before mining, so that the miner sees the themes whole. Returns its problems. */
export async function embedTurns(gate: Gate, consent: Consent): Promise<string[]> {
  const embedder = await openEmbedder(gate, consent, 'turns');
  if (!embedder) return [];
  const failure = await findSenses(embedder, gate);
  await groupThemes(gate.store, gate.signal);
  return problemsOf(gate, failure);
}

export async function embedCandidates(gate: Gate, consent: Consent): Promise<{ folded: number; problems: string[] }> {
  const embedder = await openEmbedder(gate, consent, 'lessons');
  if (!embedder) return { folded: 0, problems: [] };
  const { folded, failure } = await mergeByEmbedding(embedder, gate);
  return { folded, problems: problemsOf(gate, failure) };
}

async function openEmbedder(gate: Gate, consent: Consent, what: 'lessons' | 'turns'): Promise<Embedder | null> {
  const { config, host, paths } = gate.workspace;
  if (!config.embeddings || gate.signal?.aborted) return null;
  const { access_token_file: file } = config.embeddings;
  const embedder = createEmbedder(
    { ...config.embeddings, ...(file && { access_token_file: resolve(paths.home, expandHome(file, host)) }) },
    host.env,
  );
  return (await consent.forEmbeddings(embedder.destination))[what] ? embedder : null;
}

function problemsOf({ signal }: Gate, failure: string | undefined): string[] {
  if (failure === undefined || signal?.aborted) return [];
  return [
    `Repeats were found by their words alone, since the embeddings endpoint failed (${failure}). Check "embeddings" in config.json.`,
  ];
}
