// The ways to correct a repeat. Each can be undone.

import type { Repeat } from '../../lessons/report/repeats.js';
import { showDialog } from './dialogs.js';
import { h } from './dom.js';
import type { Page } from './page.js';

type Named = Pick<Repeat, 'id' | 'label'>;

export async function renameRepeat(page: Page, { id, label }: Named): Promise<void> {
  const input = Object.assign(h('input', { type: 'text', autofocus: true, maxlength: 160 }), { value: label });
  const content = h('label', 'field', h('span', '', 'What you ask for'), input);
  if (await showDialog({ title: 'Rename this repeat', content, confirm: 'Rename' }))
    await page.announce(`Renamed “${label}”.`, await page.call('renameRepeat', { id, label: input.value }));
}

export async function joinRepeat(page: Page, { id, label }: Named): Promise<void> {
  const to = await chooseOther(page, id, { title: `Join a repeat to “${label}”`, confirm: 'Join' }, []);
  if (to) await page.announce(`Joined to “${label}”.`, await page.call('joinRepeats', { id, to }));
}

export async function moveTurn(page: Page, { id }: Named, turn: { id: string }): Promise<void> {
  const to = await chooseOther(page, id, { title: 'Move this turn', confirm: 'Move' }, [
    { id: '', label: 'No repeat' },
  ]);
  if (to !== null) await page.announce('The turn is moved.', await page.call('moveTurn', { id, turn: turn.id, to }));
}

/** Null if the person cancels. */
async function chooseOther(
  page: Page,
  id: string,
  dialog: { title: string; confirm: string },
  first: Named[],
): Promise<string | null> {
  const { rows } = await page.call('repeats', { repeats: 'all' });
  const options = [...first, ...rows.filter((row) => row.id !== id)];
  const select = h(
    'select',
    { autofocus: true },
    options.map((each) => h('option', { value: each.id }, each.label)),
  );
  const content = h('label', 'field', h('span', '', 'Repeat'), select);
  return (await showDialog({ ...dialog, content })) ? select.value : null;
}
