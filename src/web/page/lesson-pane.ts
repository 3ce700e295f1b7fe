import type { Edits } from '../../../state/generated/edits.js';
import type { InstallPreview } from '../../review/install-types.js';
import type { Results } from '../api.js';
import { renderSource } from './community.js';
import { approvePreview, showDialog } from './dialogs.js';
import { type Child, fill, h } from './dom.js';
import { renderEffect } from './effect.js';
import { renderEvidence } from './evidence.js';
import { capitalize, folderName, formatAgo, joinFacts, shortenPath } from './format.js';
import { renderGuard } from './notices.js';
import { button, notice, section } from './widgets.js';
import { Workbench } from './workbench.js';

type Lesson = Results['lesson'];

export class LessonPane extends Workbench<Lesson> {
  protected async load(): Promise<Lesson> {
    const lesson = await this.page.call('lesson', { id: this.id });
    fill(this.choices, section('Text', `Revision ${lesson.revision}`));
    return lesson;
  }

  protected loadPreview(edits: Edits): Promise<InstallPreview> {
    return this.page.call('previewLesson', { id: this.id, edits });
  }

  protected async save(edits: Edits, preview: InstallPreview): Promise<void> {
    const approval = await approvePreview(this.page, preview, 'save');
    if (!approval) return;
    const done = await this.page.call('saveLesson', { id: this.id, edits, ...approval });
    this.page.drafts.delete(this.id);
    await this.page.announce(`Saved ${preview.name}.`, done);
  }

  protected renderHead(lesson: Lesson): Child {
    const { form, scope, project_path: project, installed, memory, title, name, description, status, targets } = lesson;
    const where = scope === 'global' ? 'everywhere' : `in ${folderName(project)}`;
    const facts = joinFacts(
      `${capitalize(form)} ${where}`,
      memory?.kind,
      memory?.confidence,
      `installed ${formatAgo(installed)}`,
    );
    const drifted = targets.filter(({ state }) => state === 'edited' || state === 'missing');
    return [
      h('p', 'eyebrow', facts),
      h('h1', '', title || name),
      h('p', 'lead', description),
      status !== 'active' && notice('info', `This is ${status}, so no agent sees it.`),
      drifted.map(({ path, state }) =>
        notice(
          'warn',
          h('code', '', shortenPath(path, this.page.overview.home)),
          state === 'missing' ? ' is missing.' : ' was edited by hand, and will not be written over.',
        ),
      ),
    ];
  }

  protected renderAbout(lesson: Lesson): Child {
    const { origin } = lesson;
    return [
      lesson.effect && renderEffect(lesson.effect, this.page.overview),
      origin && (origin.community ? renderSource(origin.community, false) : renderEvidence(origin, this.page.overview)),
      renderGuard(lesson),
    ];
  }

  protected renderActions({ status, pinned, name }: Lesson): Child {
    const archive = async (): Promise<void> =>
      this.page.announce(`Archived ${name}.`, await this.page.call('archive', { id: this.id }));
    const pin = async (): Promise<void> =>
      this.page.announce(
        `${pinned ? 'Unpinned' : 'Pinned'} ${name}.`,
        await this.page.call(pinned ? 'unpin' : 'pin', { id: this.id }),
      );
    return [
      status !== 'active' && this.approveButton('Restore', 'a', (preview) => this.restore(preview)),
      this.renderEditButtons(),
      h('span', 'spacer'),
      status === 'active' && [
        Object.assign(button(pinned ? 'Unpin' : 'Pin', pin, { kind: 'quiet' }), {
          title: 'A pinned lesson is never proposed for archiving',
        }),
        button('Archive', archive, { key: 'a' }),
      ],
      button('Delete', () => this.delete(name), { key: 'd' }),
    ];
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
