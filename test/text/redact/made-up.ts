import { createHash } from 'node:crypto';

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
export const HEX = '0123456789abcdef';
export const CAPITALS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
export const ALPHABETS: Record<string, string> = {
  alnum: ALPHANUMERIC,
  hex: HEX,
  upper: CAPITALS,
  lower: 'abcdefghijklmnopqrstuvwxyz',
  digits: '0123456789',
  b64: `${ALPHANUMERIC}+/`,
  url: `${ALPHANUMERIC}-_`,
};

let counter = 0;

/** A string that looks generated, and is the same on every run. */
export function makeUp(length: number, alphabet = ALPHANUMERIC): string {
  const bytes = createHash('shake256', { outputLength: length }).update(`${counter++}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}
