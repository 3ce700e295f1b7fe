import type { Edits } from '../../../state/generated/edits.js';
import type { PageRequest } from '../../../state/generated/request.js';
import type { InstallPreview } from '../../lessons/review/preview.js';
import { capitalize } from '../../text/cut.js';
import type { Results } from '../api.js';
import type { Done } from '../deciding.js';
import { approvePreview, showDialog } from './dialogs.js';
import { type Child, h } from './dom.js';
import { EditablePane } from './editable-pane.js';
import { renderEffect } from './effect.js';
import { renderEvidence, renderSource } from './evidence.js';
import { describeScope, formatAgo, joinFacts, projectName } from './format.js';
import { renderGuard } from './notices.js';
import type { Chosen, Deciding, Page } from './page.js';
import { renderPreview } from './preview.js';
import { renderDiff } from './text.js';
import { button, card, notice, paneHead, quietButton, renderPath, stack } from './widgets.js';

type Lesson = Results['lesson'];

const WHAT_DELETING_DOES =
  'Its files are removed, and it counts as rejected, so it is not proposed again. To put it aside for now, archive it.';

export class LessonPane extends EditablePane<Lesson> {
  private readonly key = `lesson ${this.id}`;

  protected load(): Promise<Lesson> {
    return this.page.call('lesson', { id: this.id });
  }

  protected async loadPreview(edits: Edits): Promise<InstallPreview> {
    if (this.canMove()) this.showChoices({ title: 'Installed as', key: this.key, project: this.project(), note: '' });
    else this.showChoices(this.subject?.status === 'active' ? 'Text' : 'What restoring it would write');
    const { picker } = this;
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
      paneHead(facts, title || name, description),
      status !== 'active' && notice('info', `This is ${status}, so no agent sees it.`),
      renderDrift(this.page, lesson),
    ];
  }

  protected renderAbout(lesson: Lesson): Child {
    const { origin, effect } = lesson;
    const { overview } = this.page;
    const source = origin?.community
      ? renderSource(origin.community, false)
      : origin?.evidence[0] && renderEvidence(origin, overview);
    return [effect && renderEffect(effect, overview), source, renderGuard(lesson)];
  }

  protected renderResult(preview: InstallPreview): Child {
    return renderPreview(preview, this.page.overview);
  }

  protected renderActions({ status, pinned, name }: Lesson): Child {
    const act = (method: Deciding, done: string) => () => this.page.decide(`${done} ${name}.`, method, { id: this.id });
    if (this.modeOfActions())
      return [
        this.approveButton('Apply the change', 'i', (preview) => this.move(preview)),
        button('Leave it as it is', () => this.dropPicks(), { key: 'x' }),
      ];
    const pin = pinned ? quietButton('Unpin', act('unpin', 'Unpinned')) : quietButton('Pin', act('pin', 'Pinned'));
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
    if (approval) await this.page.decide(`Restored ${preview.name}.`, 'restore', { id: this.id, ...approval });
  }

  private async delete(name: string): Promise<void> {
    if (await showDialog(`Delete ${name}?`, h('p', '', WHAT_DELETING_DOES), 'Delete'))
      await this.page.decide(`Deleted ${name}.`, 'delete', { id: this.id });
  }
}

/** The copies that are missing or were edited by hand, and the ways to mend them. */
function renderDrift(page: Page, { id, name, targets, handEdit }: Lesson): Child {
  const drifted = targets.filter(({ state }) => state !== 'intact');
  if (drifted.length === 0) return null;
  const mend = (keep: boolean) => async (): Promise<void> => {
    const preview = await page.call('previewLesson', { id, keep });
    // The lesson's own text was acknowledged when it was installed.
    const approval = await approvePreview(page, keep ? preview : { ...preview, findings: [] }, 'keep it');
    const message = keep ? `Took your edit into ${name}.` : `Wrote ${name} again.`;
    if (approval) await page.decide(message, 'mend', { id, keep, ...approval });
  };
  const lines = drifted.map(({ path, kind, state }) => {
    const fault = state === 'missing' ? ' is missing.' : ' was edited by hand.';
    return h('p', '', kind === 'entry' && 'Its entry in ', renderPath(path, page.overview.home), fault);
  });
  const ways = [
    handEdit && button('Keep my edit', mend(true)),
    button(handEdit ? 'Write over it' : 'Write it again', mend(false)),
  ];
  return notice('warn', stack(h('div', '', lines), handEdit && card(renderDiff(handEdit)), h('div', 'chips', ways)));
}
