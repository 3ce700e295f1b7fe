// What a candidate's pane and a lesson's share: the layout, the editor and the live preview.

import type { Edits } from '../../../state/generated/edits.js';
import { messageOf } from '../../model/errors.js';
import type { InstallPreview } from '../../review/install-types.js';
import { type Child, fill, h, redrawing } from './dom.js';
import { type Editable, renderEditor } from './editor.js';
import { showHistory } from './history.js';
import type { Page } from './page.js';
import { renderPreview } from './preview.js';
import { button, notice } from './widgets.js';

const TYPING_PAUSE_MS = 150;
/** A key that is tapped twice must not approve the next candidate too. */
const SETTLE_MS = 350;

export abstract class Workbench<Subject extends Editable> {
  protected subject: Subject | undefined;
  /** The preview on the screen. Null from the moment that it is out of date. */
  private shown: InstallPreview | null = null;
  private turn = 0;
  private timer = 0;
  private readonly settled = new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
  private readonly gated = new Set<HTMLElement>();
  private readonly head = h('header', 'pane-head');
  private readonly editor = h('div');
  private readonly about = h('div', 'stack about');
  private readonly fault = h('div', { role: 'alert' });
  private readonly preview = h('div', 'preview');
  private readonly actions = h('footer', 'actions');
  protected readonly choices = h('div');
  readonly element = h(
    'article',
    'pane',
    h(
      'div',
      'pane-scroll',
      this.head,
      h(
        'div',
        'columns',
        h('div', 'stack lesson', this.editor, this.about),
        h('div', 'stack close result', this.choices, this.fault, this.preview),
      ),
    ),
    this.actions,
  );
  private readonly drawHead = redrawing<Subject>(this.head, (subject) => this.renderHead(subject));
  private readonly drawAbout = redrawing<Subject>(this.about, (subject) => this.renderAbout(subject));
  private readonly drawFault = redrawing<string>(this.fault, (fault) => fault && notice('warn', fault));
  private readonly drawPreview = redrawing<InstallPreview>(this.preview, (preview) =>
    renderPreview(preview, this.page.overview),
  );
  private readonly drawActions = redrawing<[Subject, boolean]>(this.actions, ([subject, isEditing]) => {
    this.gated.clear();
    return isEditing ? this.renderEditActions() : this.renderActions(subject);
  });

  constructor(
    protected readonly page: Page,
    protected readonly id: string,
  ) {}

  protected abstract load(): Promise<Subject>;
  protected abstract loadPreview(edits: Edits): Promise<InstallPreview>;
  protected abstract save(edits: Edits, preview: InstallPreview): Promise<void>;
  protected abstract renderHead(subject: Subject): Child;
  protected abstract renderAbout(subject: Subject): Child;
  protected abstract renderActions(subject: Subject): Child;

  async refresh(): Promise<void> {
    this.subject = await this.load();
    this.drawHead(this.subject);
    this.drawAbout(this.subject);
    this.drawMode();
    await this.updatePreview();
  }

  /** After a change of text or of choices: nothing can be approved until its preview is on the screen. */
  protected outdatePreview(pause = 0): void {
    this.turn += 1;
    this.setShown(null);
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.updatePreview(), pause);
  }

  /** A button that acts on the preview which is showing, and only while there is one. */
  protected approveButton(label: string, key: string, action: (preview: InstallPreview) => Promise<void>): HTMLElement {
    const act = async (): Promise<void> => {
      try {
        if (this.shown) await action(this.shown);
      } catch (error) {
        void this.page.refresh();
        throw error;
      }
    };
    const element = button(label, act, { key, kind: 'primary' });
    this.gated.add(element);
    return element;
  }

  protected renderEditButtons(): Child {
    const showRevisions = async (): Promise<void> => {
      const fields = await showHistory(this.page, this.id);
      if (fields) this.edit({ ...fields, response_guard: fields.response_guard ?? null });
    };
    return [
      button('Edit', () => this.edit({}), { key: 'e' }),
      button('History', showRevisions, { key: 'h', kind: 'quiet' }),
    ];
  }

  private edit(draft: Edits | null): void {
    if (draft) this.page.drafts.set(this.id, draft);
    else this.page.drafts.delete(this.id);
    this.drawMode();
    this.outdatePreview();
    if (draft) [...this.editor.querySelectorAll<HTMLElement>('[name=description], [name=body]')].at(-1)?.focus();
    else this.focusEditButton();
  }

  /** An open editor is never drawn again, so no update can take away text, caret or undo history. */
  private drawMode(): void {
    if (!this.subject) return;
    const draft = this.page.drafts.get(this.id);
    if (!draft) fill(this.editor);
    else if (!this.editor.hasChildNodes())
      fill(
        this.editor,
        renderEditor(this.subject, draft, () => this.outdatePreview(TYPING_PAUSE_MS)),
      );
    this.drawActions([this.subject, draft !== undefined]);
    this.setShown(this.shown);
  }

  private renderEditActions(): Child {
    // Saving may come hard on the last keystroke, so it fetches the preview that typing has outdated.
    const save = async (): Promise<void> => {
      const edits = structuredClone(this.page.drafts.get(this.id) ?? {});
      const preview = this.shown ?? (await this.updatePreview());
      if (typeof preview === 'string') throw new Error(preview);
      await this.save(edits, preview);
      this.focusEditButton();
    };
    return [
      button('Save', save, { key: 'Control+Enter', kind: 'primary' }),
      button('Discard changes', () => this.edit(null)),
    ];
  }

  private focusEditButton(): void {
    this.actions.querySelector<HTMLElement>('[aria-keyshortcuts=e]')?.focus();
  }

  /** Resolves to the preview, or to why there is none. */
  private async updatePreview(): Promise<InstallPreview | string> {
    const turn = ++this.turn;
    const preview = await this.loadPreview(this.page.drafts.get(this.id) ?? {}).catch(messageOf);
    if (turn !== this.turn) return preview;
    const failed = typeof preview === 'string';
    if (!failed) this.drawPreview(preview);
    this.drawFault(failed ? preview : (preview.problem ?? ''));
    this.preview.classList.toggle('outdated', failed);
    if (failed) this.setShown(null);
    else void this.settled.then(() => turn === this.turn && this.setShown(preview));
    return preview;
  }

  private setShown(preview: InstallPreview | null): void {
    this.shown = preview;
    for (const element of this.gated) element.ariaDisabled = String(preview === null);
  }
}
