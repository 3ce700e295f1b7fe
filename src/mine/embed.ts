// Merges the duplicates that words alone did not show. It runs on saved candidates, so its failure loses nothing.

import type { Config } from '../../state/generated/config.js';
import { type Candidate, isMined, type Mined } from '../core/candidate.js';
import { digest } from '../core/digest.js';
import { lackOfGrounds } from '../core/eligibility.js';
import { materialOf } from '../core/material.js';
import { SECOND_MS } from '../core/time.js';
import { getCandidate, listCandidates } from '../store/candidates.js';
import { EMBEDDINGS, readVector, saveVector } from '../store/embeddings.js';
import type { Store } from '../store/store.js';
import { excerpt } from '../text/cut.js';
import { relate } from '../text/relation/relate.js';
import { cosineOf, DEFAULT_MIN_COSINE, embeddedText } from '../text/vectors.js';
import { type Cost, estimateTokens } from './backends/budget.js';
import type { Gate, Sent } from './backends/gate.js';
import { createEmbedder, type Embedder } from './backends/http/embedder.js';
import { maySend, type Route } from './backends/routes.js';
import { isLesson, isTemplate, recordConflicts, survivorOf } from './score/duplicates.js';
import { foldInto } from './score/merge.js';

const TEXTS_PER_REQUEST = 64;
const MAX_REQUESTS = 4;
const MESSAGE_CHARS = 300;

const EMBEDDINGS_ROUTE: Route = { backend: EMBEDDINGS, origins: null };

interface Entry {
  candidate: Candidate;
  text: string;
  digest: string;
  vector: Float32Array | undefined;
}

export async function embedCandidates(gate: Gate): Promise<{ folded: number; problems: string[] }> {
  const { store, signal, workspace } = gate;
  const outcome = { folded: 0, problems: [] as string[] };
  const embedder = openEmbedder(gate);
  if (!embedder) return outcome;
  const entries = listEntries(embedder, gate);
  const missing = entries.filter((entry) => !entry.vector);
  if (entries.length < 2 || !missing.some(({ candidate }) => isNewcomer(candidate))) return outcome;
  for (let request = 0; request < MAX_REQUESTS && missing.length > 0 && !signal?.aborted; request += 1) {
    const batch = missing.splice(0, TEXTS_PER_REQUEST);
    const sent = await requestVectors(embedder, batch, gate, (vectors) => {
      for (const [index, entry] of batch.entries()) {
        const vector = vectors[index] as Float32Array;
        if (placeAmong(entries, entry.candidate.id, vector, store, workspace.config)) outcome.folded += 1;
        saveVector(store, entry.candidate.id, entry.digest, vector);
        entry.vector = vector;
      }
    });
    if (sent.status === 'failed' && !signal?.aborted)
      outcome.problems.push(
        `Lessons were compared by their words alone, since the embeddings endpoint failed (${sent.call.error.message}). Check "embeddings" in config.json.`,
      );
    if (sent.status !== 'ok') break;
  }
  return outcome;
}

function openEmbedder(gate: Gate): Embedder | null {
  const { config, host } = gate.workspace;
  if (!config.embeddings || gate.signal?.aborted || !maySend(gate.workspace, EMBEDDINGS)) return null;
  return createEmbedder(config.embeddings, host.env);
}

/** The known ones come first, so that a newcomer is never compared with only some of them. */
function listEntries(embedder: Embedder, gate: Gate): Entry[] {
  const { store, redact } = gate;
  return listCandidates(store)
    .filter((each) => isLesson(each) && !each.merged_into && !lackOfGrounds(each))
    .filter((each) => gate.allows(EMBEDDINGS_ROUTE, materialOf(each)))
    .sort((a, b) => Number(isNewcomer(a)) - Number(isNewcomer(b)))
    .map((candidate) => {
      const { id, name, title, description, body } = candidate;
      const text = embeddedText({ name, title: redact(title), description: redact(description), body: redact(body) });
      const key = digest(embedder.identity, text);
      return { candidate, text, digest: key, vector: readVector(store, id, key) };
    });
}

/** Only what no person has seen is merged away. */
function isNewcomer(candidate: Candidate): candidate is Mined & { status: 'scratch' } {
  if (!isMined(candidate)) return false;
  const { status, surfaced, edited, merged_into: merged, repeats_rejected: rejected } = candidate;
  return status === 'scratch' && !surfaced && !edited && !merged && !rejected;
}

/** True if the candidate duplicates one that has a vector already, and was merged into it. */
function placeAmong(entries: Entry[], id: string, vector: Float32Array, store: Store, config: Config): boolean {
  // Read afresh: a person may have decided on it while the request was out.
  const own = getCandidate(store, id);
  if (!own || !isNewcomer(own)) return false;
  const near = entries
    .map((entry) => ({ id: entry.candidate.id, cosine: entry.vector ? cosineOf(vector, entry.vector) : -1 }))
    .filter(({ cosine }) => cosine >= (config.embeddings?.min_similarity ?? DEFAULT_MIN_COSINE))
    .sort((a, b) => b.cosine - a.cosine)
    .flatMap((entry) => getCandidate(store, entry.id) ?? [])
    .map((other) => survivorOf(store, other))
    .filter(
      (other) => other.id !== id && !(isTemplate(own) && isTemplate(other)) && !own.conflicts?.includes(other.id),
    );
  const having = (relation: string): Candidate[] =>
    near.filter((other) => relate(own, other, config.dedup_similarity, true) === relation);
  const [known] = having('same');
  if (known) foldInto(store, known, own);
  else recordConflicts(store, id, having('opposite'));
  return known !== undefined;
}

/** One request for embeddings. `accept` gets a vector for each text. */
function requestVectors(
  embedder: Embedder,
  entries: Entry[],
  gate: Gate,
  accept: (vectors: Float32Array[]) => void,
): Promise<Sent> {
  const { redact, signal } = gate;
  const { config } = gate.workspace;
  const texts = entries.map(({ text }) => text);
  const costOf = (tokens: number): Cost => ({ tokens, usd: tokens * embedder.usdPerToken });
  const reserved = costOf(estimateTokens(texts.join('\n')));
  const material = entries.map(({ candidate }) => materialOf(candidate));
  const model = config.embeddings?.model ?? null;
  const call = { route: EMBEDDINGS_ROUTE, purpose: 'embed', model, material, moments: [], reserved };
  return gate.send(call, async () => {
    const deadline = AbortSignal.timeout(Math.ceil(config.mine_timeout_sec * SECOND_MS));
    const result = await embedder.embed(texts, signal ? AbortSignal.any([signal, deadline]) : deadline);
    const cost = {
      ...(result.tokens === undefined ? reserved : costOf(result.tokens)),
      estimated: result.tokens === undefined,
    };
    if ('vectors' in result) return { ...cost, accept: () => accept(result.vectors) };
    const message = deadline.aborted
      ? 'it did not answer within mine_timeout_sec'
      : excerpt(redact(result.failure), MESSAGE_CHARS);
    return { ...cost, error: { kind: 'other', message, blames_input: false } };
  });
}
