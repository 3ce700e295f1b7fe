// A lesson's copies that are missing or were edited by hand, and the ways to mend them.

import type { Results } from '../api.js';
import { approvePreview } from './dialogs.js';
import { type Child, h } from './dom.js';
import { shortenPath } from './format.js';
import type { Page } from './page.js';
import { renderDiff } from './text.js';
import { button, notice } from './widgets.js';

export function renderDrift(page: Page, { id, name, targets, handEdit }: Results['lesson']): Child {
  const drifted = targets.filter(({ state }) => state !== 'intact');
  if (drifted.length === 0) return null;
  const mend = (keep: boolean) => async (): Promise<void> => {
    const preview = await page.call('previewLesson', { id, keep });
    // The lesson's own text was acknowledged when it was installed.
    const approval = await approvePreview(page, keep ? preview : { ...preview, findings: [] }, 'keep it');
    if (!approval) return;
    const done = await page.call('mend', { id, keep, ...approval });
    await page.announce(keep ? `Took your edit into ${name}.` : `Wrote ${name} again.`, done);
  };
  const lines = drifted.map(({ path, kind, state }) =>
    h(
      'p',
      '',
      kind === 'entry' && 'Its entry in ',
      h('code', '', shortenPath(path, page.overview.home)),
      state === 'missing' ? ' is missing.' : ' was edited by hand.',
    ),
  );
  const ways = [
    handEdit && button('Keep my edit', mend(true)),
    button(handEdit ? 'Write over it' : 'Write it again', mend(false)),
  ];
  return notice(
    'warn',
    h(
      'div',
      'stack close',
      h('div', '', lines),
      handEdit && h('div', 'card', renderDiff(handEdit)),
      h('div', 'chips', ways),
    ),
  );
}
