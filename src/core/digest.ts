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

/** 64-bit FNV-1a, for names that hooks make up. Loading node:crypto would take a third of a hook's time. */
export function quickHash(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}
