// Merges the duplicates that words alone did not show. It runs on saved candidates, so its failure loses nothing.

import type { Config } from '../../state/generated/config.js';
import { type Candidate, isMined, type Mined } from '../core/candidate.js';
import { digest } from '../core/digest.js';
import { lackOfGrounds } from '../core/eligibility.js';
import { type Material, materialOf } from '../core/material.js';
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

export async function embedCandidates(gate: Gate): Promise<{ folded: number; problems: string[] }> {
  const embedder = openEmbedder(gate);
  if (!embedder) return { folded: 0, problems: [] };
  const { folded, failure } = await mergeByEmbedding(embedder, gate);
  const problem = `Lessons were compared by their words alone, since the embeddings endpoint failed (${failure}). Check "embeddings" in config.json.`;
  return { folded, problems: failure === undefined || gate.signal?.aborted ? [] : [problem] };
}

function openEmbedder(gate: Gate): Embedder | null {
  const { config, host } = gate.workspace;
  if (!config.embeddings || gate.signal?.aborted || !maySend(gate.workspace, EMBEDDINGS)) return null;
  return createEmbedder(config.embeddings, host.env);
}

interface Entry {
  candidate: Candidate;
  text: string;
  material: Material;
  digest: string;
  vector: Float32Array | undefined;
}

interface Folded {
  folded: number;
  /** Why it stopped, if the endpoint failed. */
  failure?: string;
}

async function mergeByEmbedding(embedder: Embedder, gate: Gate): Promise<Folded> {
  const {
    store,
    signal,
    workspace: { config },
  } = gate;
  const entries = listEntries(embedder, gate);
  // The known ones go first, so that a newcomer is never compared with only some of them.
  const missing = entries.filter((entry) => !entry.vector);
  const outcome: Folded = { folded: 0 };
  if (entries.length < 2 || !missing.some(({ candidate }) => isNewcomer(candidate))) return outcome;

  for (let request = 0; request < MAX_REQUESTS && missing.length > 0 && !signal?.aborted; request += 1) {
    const batch = missing.splice(0, TEXTS_PER_REQUEST);
    const sent = await requestVectors(embedder, batch, gate, (vectors) => {
      for (const [index, entry] of batch.entries()) {
        const vector = vectors[index] as Float32Array;
        if (placeAmong(entries, entry.candidate.id, vector, store, config)) outcome.folded += 1;
        saveVector(store, entry.candidate.id, entry.digest, vector);
        entry.vector = vector;
      }
    });
    if (sent.status === 'failed') outcome.failure = sent.call.error.message;
    if (sent.status !== 'ok') break;
  }
  return outcome;
}

function listEntries(embedder: Embedder, gate: Gate): Entry[] {
  const { store, redact } = gate;
  return listCandidates(store)
    .filter(
      (each) =>
        isLesson(each) &&
        !each.merged_into &&
        lackOfGrounds(each) === null &&
        gate.allows(EMBEDDINGS_ROUTE, materialOf(each)),
    )
    .sort((a, b) => Number(isNewcomer(a)) - Number(isNewcomer(b)))
    .map((candidate) => {
      const { name, title, description, body } = candidate;
      const text = embeddedText({ name, title: redact(title), description: redact(description), body: redact(body) });
      const key = digest(embedder.identity, text);
      return {
        candidate,
        text,
        material: materialOf(candidate),
        digest: key,
        vector: readVector(store, candidate.id, key),
      };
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
  items: { text: string; material: Material }[],
  gate: Gate,
  accept: (vectors: Float32Array[]) => void,
): Promise<Sent> {
  const {
    redact,
    signal,
    workspace: { config },
  } = gate;
  const texts = items.map(({ text }) => text);
  const costOf = (tokens: number): Cost => ({ tokens, usd: tokens * embedder.usdPerToken });
  const reserved = costOf(estimateTokens(texts.join('\n')));
  const material = items.map((item) => item.material);
  const call = {
    route: EMBEDDINGS_ROUTE,
    purpose: 'embed',
    model: config.embeddings?.model ?? null,
    material,
    moments: [],
    reserved,
  };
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
