import type { PageRequest } from '../../../state/generated/request.js';
import type { InstallPreview } from '../../lessons/review/preview.js';
import type { Results } from '../api.js';
import { type Child, h } from './dom.js';
import { formatAgo } from './format.js';
import type { Page } from './page.js';
import { renderDiff, renderFindings, renderText } from './text.js';
import { button, card, labelled, section, stack } from './widgets.js';

type Fields = Results['revisions'][number]['fields'];

interface Question {
  title: string;
  confirm: string;
  intro?: string;
  label: string;
  value?: string;
  maxlength: number;
  /** Answers that one click fills in. */
  offers?: string[];
}

/**
 * `confirm` labels the button that says yes; with none, the dialog only informs. The focus starts in its field, or else on
 * Cancel, so that a stray Enter confirms no risk.
 */
export function showDialog(title: string, content: Child, confirm?: string): Promise<boolean> {
  const dialog = h('dialog', { 'aria-labelledby': 'dialog-title' });
  const cancel = button(confirm ? 'Cancel' : 'Close', () => dialog.close());
  const yes = confirm && button(confirm, () => dialog.close('yes'), { kind: 'danger' });
  const actions = h('footer', 'chips', cancel, yes);
  dialog.append(h('h2', { id: 'dialog-title' }, title), h('div', 'stack dialog-body', content), actions);
  (dialog.querySelector<HTMLElement>('input, select') ?? cancel).autofocus = true;
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    }),
  );
}

/** The preview's digest and the acknowledgement of its risks, or null if the person declines them. */
export async function approvePreview(page: Page, preview: InstallPreview, verb: string): Promise<PageRequest | null> {
  const { findings, digest } = preview;
  const approval = { previewed: digest, acknowledgeRisk: findings.length > 0 };
  if (findings.length === 0 || page.confirmsRisks) return approval;
  const content = [
    h('p', '', 'An agent will follow this text with your permissions. Your acknowledgement is recorded.'),
    renderFindings(findings),
  ];
  return (await showDialog('Read these lines first', content, `Acknowledge and ${verb}`)) ? approval : null;
}

/** `theirs` lists the fields that were changed elsewhere, with their current values. */
export function confirmOverwrite(theirs: [string, unknown][]): Promise<boolean> {
  const why = h('p', '', 'This was changed elsewhere while you were editing. If you save over it, History keeps it.');
  const values = theirs.map(([name, value]) =>
    section(`The ${name} now`, '', card(renderText(typeof value === 'string' ? value : JSON.stringify(value)))),
  );
  return showDialog('Save over the other change?', [why, values], 'Save over it');
}

/** Asks for a line of text, which Enter confirms. Null if the person cancels. */
export async function askText(question: Question): Promise<string | null> {
  const { title, confirm, intro, label, value, maxlength, offers = [] } = question;
  const input = h('input', { type: 'text', value, maxlength });
  input.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    input.closest('dialog')?.close('yes');
  });
  const buttons = offers.map((offer) => button(offer, () => Object.assign(input, { value: offer }).focus()));
  const content = [intro && h('p', '', intro), labelled(label, input), h('div', 'chips offers', buttons)];
  return (await showDialog(title, content, confirm)) ? input.value.trim() : null;
}

/** Resolves to the text that the person wants back, if any. */
export async function showHistory(page: Page, id: string): Promise<Fields | undefined> {
  let chosen: Fields | undefined;
  const entries = (await page.call('revisions', { id })).map(({ number, time, diff, fields }, index) => {
    const restore = button('Open this text in the editor', () => {
      chosen = fields;
      restore.closest('dialog')?.close();
    });
    const change = stack(card(renderDiff(diff)), index > 0 && h('div', '', restore));
    return section(number === 1 ? 'The first text' : `Change ${number - 1}`, formatAgo(time), change);
  });
  await showDialog('History', entries);
  return chosen;
}
