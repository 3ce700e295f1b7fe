import { hash } from 'node:crypto';

/** 80 bits: short enough for the ledger, and no collision in a lifetime of moments. */
const DIGEST_LENGTH = 20;

export function digest(...parts: (string | number)[]): string {
  return sha256(parts.join('\0'));
}

export function digestBytes(bytes: Uint8Array): string {
  return sha256(bytes);
}

function sha256(data: string | Uint8Array): string {
  return hash('sha256', data).slice(0, DIGEST_LENGTH);
}
