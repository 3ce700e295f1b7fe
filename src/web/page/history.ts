import type { Results } from '../api.js';
import { showDialog } from './dialogs.js';
import { h } from './dom.js';
import { formatAgo } from './format.js';
import type { Page } from './page.js';
import { renderDiff } from './text.js';
import { button, section } from './widgets.js';

type Fields = Results['revisions'][number]['fields'];

/** Resolves to the text that the person wants back, if any. */
export async function showHistory(page: Page, id: string): Promise<Fields | undefined> {
  let chosen: Fields | undefined;
  const entries = (await page.call('revisions', { id })).map(({ number, time, diff, fields }, index) => {
    const restore = button('Open this text in the editor', () => {
      chosen = fields;
      restore.closest('dialog')?.close();
    });
    return section(
      number === 1 ? 'The first text' : `Change ${number - 1}`,
      formatAgo(time),
      h('div', 'stack close', h('div', 'card', renderDiff(diff)), index > 0 && h('div', '', restore)),
    );
  });
  await showDialog({ title: 'History', content: h('div', 'stack', entries) });
  return chosen;
}
