// Gives the user's short requests a sense, so that themes can join wordings that share no word.

import { digest } from '../../core/digest.js';
import { type Material, materialOfMoment } from '../../core/material.js';
import { wordsOfMoment } from '../../core/theme.js';
import { settledMoments } from '../../store/backlog.js';
import { listSenses, saveSenses, turnsWithoutSenses, useSenseModel } from '../../store/senses.js';
import { sentencesOf, type TypedSentence, withoutChatter } from '../../text/clauses.js';
import { isEveryday } from '../../text/terms.js';
import { nearestSense, type Sense } from '../../text/vectors.js';
import type { Gate } from '../backends/gate.js';
import type { Embedder } from '../backends/http/embedder.js';
import { EMBEDDINGS_ROUTE, requestVectors } from './request.js';

const TURNS_PER_REQUEST = 64;
const MAX_REQUESTS = 20;
/** Each sentence is compared with every sense, so only this many of the stored ones are tried. */
const MAX_SENSES = 3000;
/** A longer sentence says too much to be said again. */
const MAX_CHARS = 160;
const ID_CHARS = 10;

interface Turn {
  id: string;
  material: Material;
  /** One for each sentence. Empty where it is not worth embedding. */
  texts: string[];
}

/** Returns why it stopped, if the endpoint failed. The turns that are left wait for the next pass. */
export async function findSenses(embedder: Embedder, gate: Gate): Promise<string | undefined> {
  const { store, signal } = gate;
  store.write(() => useSenseModel(store, digest(embedder.identity)));
  const waiting = turnsWithoutSenses(store);
  const senses = waiting.length > 0 ? listSenses(store, MAX_SENSES) : [];
  const place = ({ id, texts }: Turn, vectors: Map<string, Float32Array | undefined>): void => {
    const found = texts.map((text, at): Sense | null => {
      const vector = vectors.get(text);
      const known = vector && nearestSense(vector, senses);
      if (vector && !known) senses.push({ id: digest(id, at).slice(0, ID_CHARS), vector });
      return vector ? (known ?? (senses.at(-1) as Sense)) : null;
    });
    saveSenses(store, id, found);
  };

  for (let requests = 0; requests < MAX_REQUESTS && waiting.length > 0 && !signal?.aborted; ) {
    const turns = readTurns(gate, waiting.splice(0, TURNS_PER_REQUEST));
    const items = turns.flatMap(({ texts, material }) => texts.flatMap((text) => (text ? { text, material } : [])));
    const accept = (vectors: Float32Array[]): void => {
      const byText = new Map(items.map(({ text }, at) => [text, vectors[at]]));
      for (const turn of turns) place(turn, byText);
    };
    if (items.length === 0) {
      store.write(() => accept([]));
      continue;
    }
    requests += 1;
    const sent = await requestVectors(embedder, items, gate, accept);
    if (sent.status !== 'ok') return sent.status === 'failed' ? sent.call.error.message : undefined;
  }
  return undefined;
}

function readTurns(gate: Gate, ids: string[]): Turn[] {
  return settledMoments(gate.store, ids, Number.MAX_SAFE_INTEGER).flatMap((moment) => {
    const material = materialOfMoment(moment);
    if (!gate.allows(EMBEDDINGS_ROUTE, material)) return [];
    const sentences = sentencesOf(wordsOfMoment(moment));
    const texts = sentences.map((each) => (isRequest(each) ? gate.redact(withoutChatter(each.text)) : ''));
    return { id: moment.id, material, texts };
  });
}

function isRequest({ text, terms, clauses }: TypedSentence): boolean {
  return (
    text.length <= MAX_CHARS && terms.length > 1 && !terms.every(isEveryday) && clauses.some(({ isOrder }) => isOrder)
  );
}
