// Version 1 of consent.json counted a printed notice as an answer, and asked twice about each backend.

import { asObject, isObject } from '../../core/json.js';

const TURNS = 'embeddings of turns';
const KNOWN = ['allowed', 'declined', 'announced'];

/** Anything but a sound version 1 is returned as it is. */
export function convertConsent(stored: unknown): unknown {
  const { v, backends, instructions } = asObject(stored);
  if (v !== 1 || !isObject(backends) || Object.values(backends).some((answer) => !KNOWN.includes(String(answer))))
    return stored;
  const answers = Object.entries(backends).flatMap(([name, answer]) => {
    const second = name === 'embeddings' ? backends[TURNS] : asObject(instructions)[name];
    if (name === TURNS) return [];
    if (answer === 'declined') return [[name, answer]];
    if (answer === 'announced') return [];
    // The agents' CLIs can be in use without being named in the config, so only a second yes covers the rest.
    const isWhole = name.endsWith('_cli') ? second === 'allowed' : second !== 'declined';
    return [[name, isWhole ? 'allowed' : 'limited']];
  });
  return { v: 2, backends: Object.fromEntries(answers) };
}
