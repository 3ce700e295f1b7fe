import type { MomentLine } from './moment.js';

/** A moment's lines as the model and the reviewer see them. */
export function renderLines(lines: MomentLine[]): string {
  return lines.map(([role, text]) => `${role.toUpperCase()}: ${text}`).join('\n');
}
