import type { Edits } from '../../../state/generated/edits.js';
import type { PageRequest } from '../../../state/generated/request.js';
import type { InstallPreview } from '../../lessons/review/preview.js';
import type { Results } from '../api.js';
import type { Done } from '../deciding.js';
import { type Choices, createChoices } from './choices.js';
import { renderSource } from './community.js';
import { approvePreview, showDialog } from './dialogs.js';
import { type Child, fill, h } from './dom.js';
import { renderDrift } from './drift.js';
import { renderEffect } from './effect.js';
import { renderEvidence } from './evidence.js';
import { capitalize, describeScope, formatAgo, joinFacts, projectName } from './format.js';
import type { Chosen } from './kept.js';
import { renderGuard } from './notices.js';
import { renderPreview } from './preview.js';
import { button, notice, section } from './widgets.js';
import { Workbench } from './workbench.js';

type Lesson = Results['lesson'];

export class LessonPane extends Workbench<Lesson> {
  private picker: Choices | undefined;
  private readonly key = `lesson ${this.id}`;

  protected load(): Promise<Lesson> {
    return this.page.call('lesson', { id: this.id });
  }

  protected async loadPreview(edits: Edits): Promise<InstallPreview> {
    const picker = this.showChoices();
    const move = this.modeOfActions();
    picker?.over({ form: this.subject?.form, scope: this.subject?.scope });
    const preview = await this.page.call('previewLesson', { id: this.id, edits, ...move });
    picker?.follow(preview);
    return preview;
  }

  /** The picks, if they differ from how it is installed. */
  protected override modeOfActions(): Chosen | null {
    const [lesson, picks] = [this.subject, this.page.kept.choices[this.key]];
    if (!lesson || !picks || !this.canMove()) return null;
    const placeOf = ({ form, scope, agents = [] }: Chosen): string => [form, scope, ...agents.toSorted()].join();
    return placeOf({ ...lesson, ...picks }) === placeOf(lesson) ? null : picks;
  }

  protected async save(request: PageRequest, preview: InstallPreview): Promise<[string, Done] | null> {
    // An archived lesson's text is in force nowhere, and is acknowledged when it is restored.
    const findings = this.subject?.status === 'active' ? preview.findings : [];
    const approval = await approvePreview(this.page, { ...preview, findings }, 'save');
    return approval && [`Saved ${preview.name}.`, await this.page.call('saveLesson', { ...request, ...approval })];
  }

  protected renderHead(lesson: Lesson): Child {
    const { form, scope, installed, memory, title, name, description, status } = lesson;
    const facts = joinFacts(
      `${capitalize(form)} ${describeScope(scope, this.project())}`,
      memory?.kind,
      memory?.confidence,
      `${status === 'active' ? '' : 'first '}installed ${formatAgo(installed)}`,
    );
    return [
      h('p', 'eyebrow', facts),
      h('h1', '', title || name),
      h('p', 'lead', description),
      status !== 'active' && notice('info', `This is ${status}, so no agent sees it.`),
      renderDrift(this.page, lesson),
    ];
  }

  protected renderAbout(lesson: Lesson): Child {
    const { origin } = lesson;
    const { overview } = this.page;
    return [
      lesson.effect && renderEffect(lesson.effect, overview),
      origin?.community
        ? renderSource(origin.community, false)
        : origin?.evidence[0] && renderEvidence(origin, overview),
      renderGuard(lesson),
    ];
  }

  protected renderResult(preview: InstallPreview): Child {
    return renderPreview(preview, this.page.overview);
  }

  protected renderActions({ status, pinned, name }: Lesson): Child {
    const act = (method: 'archive' | 'pin' | 'unpin', done: string) => async (): Promise<void> =>
      this.page.announce(`${done} ${name}.`, await this.page.call(method, { id: this.id }));
    if (this.modeOfActions())
      return [
        this.approveButton('Apply the change', 'i', (preview) => this.move(preview)),
        button('Leave it as it is', () => this.dropPicks(), { key: 'x' }),
      ];
    const pin = button(pinned ? 'Unpin' : 'Pin', pinned ? act('unpin', 'Unpinned') : act('pin', 'Pinned'), {
      kind: 'quiet',
    });
    pin.title = 'A pinned lesson is never proposed for archiving';
    return [
      status !== 'active' && this.approveButton('Restore', 'a', (preview) => this.restore(preview)),
      this.renderEditButtons(),
      h('span', 'spacer'),
      status === 'active' && [pin, button('Archive', act('archive', 'Archived'), { key: 'a' })],
      button('Delete', () => this.delete(name), { key: 'd' }),
    ];
  }

  private project(): string {
    return projectName(this.subject?.project_path ?? '', this.page.overview);
  }

  private canMove(): boolean {
    return this.subject?.status === 'active' && !this.draft;
  }

  private showChoices(): Choices | undefined {
    const { key, subject } = this;
    if (!this.canMove()) {
      this.picker = undefined;
      fill(this.choices, section(subject?.status === 'active' ? 'Text' : 'What restoring it would write', ''));
    } else if (!this.picker) {
      const [project, onChange] = [this.project(), (): void => this.outdatePreview()];
      this.picker = createChoices(this.page, { title: 'Installed as', key, project, note: '', onChange });
      fill(this.choices, this.picker.element);
    }
    return this.picker;
  }

  private dropPicks(): void {
    delete this.page.kept.choices[this.key];
    this.outdatePreview();
  }

  private async move(preview: InstallPreview): Promise<void> {
    const picks = this.modeOfActions();
    if (preview.problem) throw new Error(preview.problem);
    const approval = await approvePreview(this.page, preview, 'apply');
    if (!approval) return;
    const done = await this.page.call('saveLesson', { id: this.id, ...picks, ...approval });
    delete this.page.kept.choices[this.key];
    const where = describeScope(preview.scope, this.project());
    await this.page.announce(`${preview.name} is now a ${preview.form} ${where}.`, done);
  }

  private async restore(preview: InstallPreview): Promise<void> {
    const approval = await approvePreview(this.page, preview, 'restore');
    if (approval)
      await this.page.announce(
        `Restored ${preview.name}.`,
        await this.page.call('restore', { id: this.id, ...approval }),
      );
  }

  private async delete(name: string): Promise<void> {
    const content = h(
      'p',
      '',
      'Its files are removed, and it counts as rejected, so it is not proposed again. To put it aside for now, archive it.',
    );
    if (await showDialog({ title: `Delete ${name}?`, content, confirm: 'Delete' }))
      await this.page.announce(`Deleted ${name}.`, await this.page.call('delete', { id: this.id }));
  }
}
