/** 64-bit FNV-1a, for names that hooks make up. Loading node:crypto would take a third of a hook's time. */
export function quickHash(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}
