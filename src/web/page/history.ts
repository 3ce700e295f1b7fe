import type { TextFields } from '../../model/candidate.js';
import { showDialog } from './dialogs.js';
import { h } from './dom.js';
import { formatAgo } from './format.js';
import type { Page } from './page.js';
import { renderDiff } from './text.js';
import { button, section } from './widgets.js';

/** Resolves to the text that the person wants back, if any. */
export async function showHistory(page: Page, id: string): Promise<TextFields | undefined> {
  let chosen: TextFields | undefined;
  const entries = (await page.call('revisions', { id })).map(({ revision, time, diff, fields }, index) => {
    const restore = button('Open this text in the editor', () => {
      chosen = fields;
      restore.closest('dialog')?.close();
    });
    const change = diff ? h('div', 'card', renderDiff(diff)) : h('p', 'muted', 'The first text.');
    return section(
      `Revision ${revision}`,
      formatAgo(time),
      h('div', 'stack close', change, index > 0 && h('div', '', restore)),
    );
  });
  await showDialog({ title: 'History', content: h('div', 'stack', entries) });
  return chosen;
}
