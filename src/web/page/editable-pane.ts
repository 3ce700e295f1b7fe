// What a candidate's pane and a lesson's share: the layout, the editor and the live preview.

import type { Edits } from '../../../state/generated/edits.js';
import type { PageRequest } from '../../../state/generated/request.js';
import { messageOf } from '../../core/errors.js';
import type { InstallPreview } from '../../lessons/review/preview.js';
import type { Done } from '../deciding.js';
import { type Choices, type ChoicesOptions, createChoices } from './choices.js';
import { confirmOverwrite, showHistory } from './dialogs.js';
import { type Child, fill, h, redrawing } from './dom.js';
import { addEdits, changedElsewhere, type Editable, renderEditor, valuesOf } from './editor.js';
import { DOUBLE_TAP_MS } from './keys.js';
import { type Draft, isUnsaved, type Page } from './page.js';
import { pause, whileBusy } from './transport.js';
import { button, notice, quietButton, section } from './widgets.js';

const TYPING_PAUSE_MS = 150;

export abstract class EditablePane<Subject extends Editable> {
  protected subject: Subject | undefined;
  protected picker: Choices | undefined;
  /** The preview that was asked for last, or why there is none. */
  private latest: Promise<InstallPreview | string> = Promise.resolve('It is still loading.');
  private isShown = false;
  /** Nothing is approved before it has been on the screen for a moment. */
  private readonly settled = pause(DOUBLE_TAP_MS);
  private readonly head = h('header', 'pane-head');
  private readonly clash = h('div', { role: 'alert' });
  private readonly editor = h('div');
  private readonly about = h('div', 'stack loose about');
  private readonly fault = h('div', { role: 'alert' });
  private readonly preview = h('div', 'stack preview');
  private readonly actions = h('footer', 'chips actions');
  private readonly choices = h('div');
  private readonly columns = [
    h('div', 'stack loose lesson', this.clash, this.editor, this.about),
    h('div', 'stack result', this.choices, this.fault, this.preview),
  ];
  readonly element = h(
    'article',
    'pane',
    h('div', 'pane-scroll', this.head, h('div', 'columns', this.columns)),
    this.actions,
  );
  private readonly drawHead = redrawing<Subject>(this.head, (subject) => this.renderHead(subject));
  private readonly drawAbout = redrawing<Subject>(this.about, (subject) => this.renderAbout(subject));
  private readonly drawFault = redrawing<string>(this.fault, renderWarning);
  private readonly drawClash = redrawing<string>(this.clash, renderWarning);
  private readonly drawPreview = redrawing<[InstallPreview, Subject | undefined]>(this.preview, ([preview]) =>
    this.renderResult(preview),
  );
  private readonly drawActions = redrawing<[Subject, boolean, unknown]>(this.actions, ([subject, isEditing]) =>
    isEditing ? this.renderEditActions() : this.renderActions(subject),
  );

  constructor(
    protected readonly page: Page,
    protected readonly id: string,
  ) {}

  protected abstract load(): Promise<Subject>;
  protected abstract loadPreview(edits: Edits): Promise<InstallPreview>;
  /** Null if the person backs away. */
  protected abstract save(request: PageRequest, preview: InstallPreview): Promise<[string, Done] | null>;
  protected abstract renderHead(subject: Subject): Child;
  protected abstract renderAbout(subject: Subject): Child;
  protected abstract renderResult(preview: InstallPreview): Child;
  protected abstract renderActions(subject: Subject): Child;

  /** Any further state that the buttons depend on. They are redrawn when it changes. */
  protected modeOfActions(): unknown {
    return null;
  }

  protected get draft(): Draft | undefined {
    return this.page.kept.drafts[this.id];
  }

  async refresh(): Promise<void> {
    this.subject = await this.load();
    this.drawHead(this.subject);
    this.drawAbout(this.subject);
    this.drawMode();
    await this.fetchPreview(0);
  }

  /** Shows the choices of form, scope and agents above the preview, or only a heading. */
  protected showChoices(options: ChoicesOptions | string): void {
    if (typeof options === 'string') {
      this.picker = undefined;
      fill(this.choices, options && section(options, ''));
    } else if (!this.picker) {
      this.picker = createChoices(this.page, options, () => this.outdatePreview());
      fill(this.choices, this.picker.element);
    }
  }

  /** After a change of text or of choices: nothing can be approved until its preview is on the screen. */
  protected outdatePreview(delay = 0): void {
    this.isShown = false;
    this.drawMode();
    void this.fetchPreview(delay);
  }

  /** A button that acts on the preview which is showing. If that is on its way, the button waits for it. */
  protected approveButton(label: string, key: string, action: (preview: InstallPreview) => Promise<void>): HTMLElement {
    const act = async (): Promise<void> => {
      const preview = await whileBusy(this.settled.then(() => this.shownPreview()));
      try {
        if (this.element.isConnected) await action(preview);
      } catch (error) {
        void this.page.refresh();
        throw error;
      }
    };
    const element = button(label, act, { key, kind: 'primary' });
    element.classList.add('approves');
    return element;
  }

  protected renderEditButtons(): Child {
    const showRevisions = async (): Promise<void> => {
      const past = await showHistory(this.page, this.id);
      if (!past || !this.subject) return;
      const { memory, ...text } = past;
      const absent = { said: [], response_guard: null, check: null };
      this.edit({ ...absent, ...text, ...('revision' in this.subject && memory && { memory }) });
    };
    return [button('Edit', () => this.edit({}), { key: 'e' }), quietButton('History', showRevisions, 'h')];
  }

  private edit(edits: Edits): void {
    if (!this.subject) return;
    this.page.kept.drafts[this.id] = addEdits({ edits: {}, base: {} }, this.subject, edits);
    this.outdatePreview();
    [...this.editor.querySelectorAll<HTMLElement>('[name=description], [name=body]')].at(-1)?.focus();
  }

  /** An open editor is never drawn again, so no update can take away text, caret or undo history. */
  private drawMode(): void {
    const { subject, draft } = this;
    if (!subject) return;
    const onInput = (): void => this.outdatePreview(TYPING_PAUSE_MS);
    if (!draft) fill(this.editor);
    else if (!this.editor.hasChildNodes()) fill(this.editor, renderEditor(subject, draft, onInput));
    const clashing = (draft ? changedElsewhere(draft, subject) : []).map(([name]) => name).join(', ');
    this.drawClash(clashing && `Changed elsewhere since you began to edit: ${clashing}. Saving will ask first.`);
    this.drawActions([subject, draft !== undefined, this.modeOfActions()]);
    for (const element of this.actions.querySelectorAll('.approves')) element.ariaDisabled = String(!this.isShown);
  }

  private renderEditActions(): Child {
    const save = button('Save', () => this.saveDraft(), { key: 'Control+Enter', kind: 'primary' });
    // Take the focus out of the field, so that the next key is a command again.
    save.addEventListener('click', () => save.focus());
    return [save, button('Discard changes', () => this.discard(), { key: 'x' })];
  }

  private async saveDraft(): Promise<void> {
    const preview = await whileBusy(this.shownPreview());
    const [subject, draft] = [await this.load(), this.draft];
    if (!draft) return;
    const theirs = changedElsewhere(draft, subject);
    if (theirs.length > 0 && !(await confirmOverwrite(theirs))) return;
    const base = valuesOf(subject, Object.keys(draft.base));
    const saved = await this.save({ id: this.id, edits: draft.edits, base }, preview);
    if (!saved) return;
    const [message, done] = saved;
    await this.closeEditor(done.decision ? message : 'Nothing was changed.', done);
  }

  private discard(): Promise<void> {
    const { id, draft } = this;
    return draft && isUnsaved(draft)
      ? this.closeEditor('Discarded the edit.', { id, draft })
      : this.closeEditor('Nothing was changed.', { id, decision: null });
  }

  private async closeEditor(...announcement: Parameters<Page['announce']>): Promise<void> {
    delete this.page.kept.drafts[this.id];
    this.isShown = false;
    await this.page.announce(...announcement);
    this.actions.querySelector<HTMLElement>('[aria-keyshortcuts=e]')?.focus();
  }

  private async shownPreview(): Promise<InstallPreview> {
    const { latest } = this;
    const preview = await latest;
    if (latest !== this.latest) return this.shownPreview();
    if (typeof preview === 'string') throw new Error(preview);
    return preview;
  }

  private fetchPreview(delay: number): Promise<unknown> {
    const isLatest = (): boolean => this.latest === fetching;
    const fetching: EditablePane<Subject>['latest'] = whileBusy(pause(delay)).then(async () => {
      const preview = isLatest() ? await this.loadPreview(this.draft?.edits ?? {}).catch(messageOf) : '';
      if (!isLatest()) return preview;
      const failed = typeof preview === 'string';
      if (!failed) this.drawPreview([preview, this.subject]);
      this.drawFault(failed ? preview : (preview.problem ?? ''));
      this.preview.classList.toggle('outdated', failed);
      void this.settled.then(() => {
        if (isLatest()) this.isShown = !failed;
        this.drawMode();
      });
      return preview;
    });
    this.latest = fetching;
    return fetching;
  }
}

function renderWarning(text: string): Child {
  return text && notice('warn', text);
}
