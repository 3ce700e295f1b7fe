import type { InstallPreview } from '../../lessons/review/preview.js';
import type { Results } from '../api.js';
import { type Child, h } from './dom.js';
import { formatAgo } from './format.js';
import type { Page } from './page.js';
import { renderDiff, renderFinding, renderText } from './text.js';
import { button, section } from './widgets.js';

type Fields = Results['revisions'][number]['fields'];

const MAX_COMMENT_CHARS = 4000;
const REASONS = ['Only true that once', 'The agent knows this already', 'Wrong', 'Too vague'];

interface DialogOptions {
  title: string;
  content: Child;
  /** The label of the button that says yes. With none, the dialog only informs. */
  confirm?: string;
}

/** The focus starts on Cancel, or in a field marked autofocus, so that a stray Enter confirms no risk. */
export function showDialog({ title, content, confirm }: DialogOptions): Promise<boolean> {
  const dialog = h('dialog', { 'aria-labelledby': 'dialog-title' });
  const cancel = button(confirm ? 'Cancel' : 'Close', () => dialog.close());
  cancel.autofocus = true;
  const actions = h('footer', '', cancel, confirm && button(confirm, () => dialog.close('yes'), { kind: 'danger' }));
  dialog.append(h('h2', { id: 'dialog-title' }, title), h('div', 'dialog-body', content), actions);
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
export async function approvePreview(
  page: Page,
  { findings, digest }: Pick<InstallPreview, 'findings' | 'digest'>,
  verb: string,
): Promise<{ previewed: string; acknowledgeRisk: boolean } | null> {
  const approval = { previewed: digest, acknowledgeRisk: findings.length > 0 };
  if (findings.length === 0 || page.confirmsRisks) return approval;
  const content = [
    h('p', '', 'An agent will follow this text with your permissions. Your acknowledgement is recorded.'),
    h('ul', 'findings', findings.map(renderFinding)),
  ];
  return (await showDialog({ title: 'Read these lines first', content, confirm: `Acknowledge and ${verb}` }))
    ? approval
    : null;
}

/** `theirs` lists the fields that were changed elsewhere, with their current values. */
export function confirmOverwrite(theirs: [string, unknown][]): Promise<boolean> {
  const content = [
    h('p', '', 'This was changed elsewhere while you were editing. If you save over it, History keeps it.'),
    theirs.map(([name, value]) =>
      section(
        `The ${name} now`,
        '',
        h('div', 'card', renderText(typeof value === 'string' ? value : JSON.stringify(value))),
      ),
    ),
  ];
  return showDialog({ title: 'Save over the other change?', content, confirm: 'Save over it' });
}

/** Null if the person cancels. */
export async function askReason(title: string, isProposal: boolean): Promise<string | null> {
  const input = h('input', { type: 'text', autofocus: true, maxlength: MAX_COMMENT_CHARS, placeholder: 'Optional' });
  input.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    input.closest('dialog')?.close('yes');
  });
  const choose = (reason: string) => (): void => Object.assign(input, { value: reason }).focus();
  const content = [
    h(
      'p',
      '',
      `“${title}” stays in scratch, and ${isProposal ? 'comes back only with new evidence' : 'its repeats stay out of the queue'}.`,
    ),
    h('label', 'field', h('span', '', isProposal ? 'Why?' : 'Why? Later mining learns from it.'), input),
    !isProposal &&
      h(
        'div',
        'reasons',
        REASONS.map((reason) => button(reason, choose(reason))),
      ),
  ];
  return (await showDialog({
    title: `Reject this ${isProposal ? 'proposal' : 'candidate'}`,
    content,
    confirm: 'Reject',
  }))
    ? input.value.trim()
    : null;
}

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
