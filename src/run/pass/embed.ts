// The step that uses the `embeddings` endpoint. It cannot fail a pass.

import { resolve } from 'node:path';
import { expandHome } from '../../config/paths.js';
import type { Gate } from '../../mine/backends/gate.js';
import type { Embedder } from '../../mine/backends/http/embedder.js';
import { createEmbedder } from '../../mine/backends/http/embedder.js';
import { maySend } from '../../mine/backends/routes.js';
import { mergeByEmbedding } from '../../mine/embed/merge.js';
import { EMBEDDINGS } from '../../store/embeddings.js';

export async function embedCandidates(gate: Gate): Promise<{ folded: number; problems: string[] }> {
  const embedder = openEmbedder(gate);
  if (!embedder) return { folded: 0, problems: [] };
  const { folded, failure } = await mergeByEmbedding(embedder, gate);
  return { folded, problems: problemsOf(gate, failure) };
}

function openEmbedder(gate: Gate): Embedder | null {
  const { config, host, paths } = gate.workspace;
  if (!config.embeddings || gate.signal?.aborted || !maySend(gate.workspace, EMBEDDINGS)) return null;
  const { access_token_file: file } = config.embeddings;
  return createEmbedder(
    { ...config.embeddings, ...(file && { access_token_file: resolve(paths.home, expandHome(file, host)) }) },
    host.env,
  );
}

function problemsOf({ signal }: Gate, failure: string | undefined): string[] {
  if (failure === undefined || signal?.aborted) return [];
  return [
    `Lessons were compared by their words alone, since the embeddings endpoint failed (${failure}). Check "embeddings" in config.json.`,
  ];
}
