// The line at the foot of the page. It has its own room, so a message covers nothing.

import { messageOf } from '../../core/errors.js';
import { type Child, fill, h } from './dom.js';

const SHOWN_MS = 12_000;

export const toastRegion = h('div', { class: 'toasts', role: 'status' });
let timer = 0;

export function showToast(text: string, action?: Child, tone: 'bad' | '' = ''): void {
  fill(toastRegion, h('div', `chips toast ${tone}`, h('span', '', text), action));
  clearTimeout(timer);
  // An error stays longer, since it has a remedy to read.
  timer = window.setTimeout(() => fill(toastRegion), tone === 'bad' ? SHOWN_MS * 5 : SHOWN_MS);
}

export function showError(error: unknown): void {
  if (!(error instanceof Error && error.cause === 'cancelled')) showToast(messageOf(error), null, 'bad');
}
