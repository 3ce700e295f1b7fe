// The view and the selected item stand in the address, as in #lessons/4f2a.

import type { ViewName } from './kept.js';

export function readAddress(): { view: string; id: string | undefined } {
  const [view = '', id] = location.hash.slice(1).split('/');
  return { view, id: id && (new URLSearchParams(`id=${id}`).get('id') ?? undefined) };
}

export function addressOf(view: ViewName, id?: string): string {
  return `#${view}${id ? `/${encodeURIComponent(id)}` : ''}`;
}
