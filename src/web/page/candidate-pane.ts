import type { Edits } from '../../../state/generated/edits.js';
import type { Proposal } from '../../../state/generated/proposal.js';
import type { PageRequest } from '../../../state/generated/request.js';
import { editableField } from '../../core/candidate.js';
import type { InstallPreview } from '../../lessons/review/preview.js';
import { diffProposal } from '../../lessons/review/proposal-diff.js';
import { plural } from '../../text/cut.js';
import type { Done } from '../deciding.js';
import type { CandidateDetail } from '../reading.js';
import { renderChecks } from './checks.js';
import { type Choices, createChoices } from './choices.js';
import { renderSource } from './community.js';
import { approvePreview, askReason } from './dialogs.js';
import { type Child, fill, h } from './dom.js';
import { renderEvidence } from './evidence.js';
import { capitalize, formatAgo, joinFacts, projectName, shortenPath } from './format.js';
import type { Chosen } from './kept.js';
import { renderGuard, renderNotices } from './notices.js';
import { renderPreview } from './preview.js';
import { renderOpinions, renderScore } from './score.js';
import { renderDiff, renderText } from './text.js';
import { button, section } from './widgets.js';
import { Workbench } from './workbench.js';

export class CandidatePane extends Workbench<CandidateDetail> {
  private picker: Choices | undefined;

  protected async load(): Promise<CandidateDetail> {
    const candidate = await this.page.call('candidate', { id: this.id });
    if (candidate.status === 'installed' || candidate.proposal) {
      this.picker = undefined;
      fill(this.choices, candidate.standing !== 'applied' && section(candidate.proposal ? 'The result' : 'Text', ''));
    } else if (!this.picker) {
      this.picker = createChoices(this.page, {
        title: 'Install as',
        key: this.id,
        project: projectName(candidate.source.project, this.page.overview),
        note: ' · suggested',
        onChange: () => this.outdatePreview(),
      });
      fill(this.choices, this.picker.element);
    }
    return candidate;
  }

  protected async loadPreview(edits: Edits): Promise<InstallPreview> {
    const preview = await this.page.call('previewCandidate', { id: this.id, edits, ...this.chosen() });
    this.picker?.follow(preview);
    return this.subject?.status === 'installed' ? { ...preview, problem: null } : preview;
  }

  protected async save(request: PageRequest): Promise<[string, Done]> {
    return ['Saved the edit.', await this.page.call('saveCandidate', request)];
  }

  protected renderResult(preview: InstallPreview): Child {
    const { standing, status, proposal } = this.subject as CandidateDetail;
    if (standing === 'applied') return null;
    // List no files for an installed candidate: its lesson's pane has the current ones.
    if (status === 'installed') return [renderChecks(preview.checks), h('div', 'card', renderText(preview.text))];
    // A proposal's diff is shown in the other column, so show the resulting files here.
    return renderPreview(
      proposal ? { ...preview, text: preview.outputs[0]?.content ?? '' } : preview,
      this.page.overview,
    );
  }

  protected renderHead(candidate: CandidateDetail): Child {
    const { category, source, created, edited, title, name, description } = candidate;
    const facts = joinFacts(
      candidate.proposal ? 'Proposal' : candidate.community ? 'Shared by someone else' : capitalize(category),
      projectName(source.project, this.page.overview),
      `${candidate.kind === 'mined' ? 'found' : 'added'} ${formatAgo(created)}`,
      edited && 'edited',
    );
    return [
      h('p', 'eyebrow', facts),
      h('h1', '', title || name),
      h('p', 'lead', candidate.proposal?.reason ?? description),
      renderNotices(this.page, candidate),
    ];
  }

  protected renderAbout(candidate: CandidateDetail): Child {
    const { overview } = this.page;
    if (candidate.community) return renderSource(candidate.community, candidate.status !== 'installed');
    if (candidate.proposal)
      return [
        renderProposal(candidate.proposal, overview.home),
        candidate.evidence.length > 0 && renderEvidence(candidate, overview),
      ];
    return [
      candidate.kind === 'mined' && renderEvidence(candidate, overview),
      renderScore(candidate),
      renderOpinions(candidate),
      renderGuard(candidate),
    ];
  }

  protected renderActions({ status, title, proposal, lesson: own }: CandidateDetail): Child {
    const lesson = proposal ? proposal.targets[0]?.lesson : own;
    const open = lesson && button('Open the lesson', () => this.page.open('lessons', lesson), { kind: 'quiet' });
    if (status === 'installed') return open;
    return [
      this.approveButton(proposal ? 'Apply' : 'Install', 'i', (preview) => this.install(preview)),
      status !== 'rejected' && button('Reject', () => this.reject(title), { key: 'r' }),
      (!proposal || editableField(proposal)) && this.renderEditButtons(),
      proposal && open,
    ];
  }

  private chosen(): Chosen | undefined {
    return this.subject && this.picker?.over(this.subject.suggested);
  }

  private async install(preview: InstallPreview): Promise<void> {
    const choice = this.chosen();
    if (preview.problem) throw new Error(preview.problem);
    const isProposal = this.subject?.proposal !== undefined;
    const approval = await approvePreview(this.page, preview, isProposal ? 'apply' : 'install');
    if (!approval) return;
    const done = await this.page.call('install', { id: this.id, ...choice, ...approval });
    const message = isProposal ? `Changed ${preview.name}.` : `Installed ${preview.name} as a ${preview.form}.`;
    await this.page.announce(message, done);
  }

  private async reject(title: string): Promise<void> {
    const comment = await askReason(title, this.subject?.proposal !== undefined);
    if (comment === null) return;
    await this.page.announce(
      `Rejected ${this.subject?.name}.`,
      await this.page.call('reject', { id: this.id, comment }),
    );
  }
}

function renderProposal(proposal: Proposal, home: string): Child {
  const items = diffProposal(proposal).map(({ target, field, lines }) => {
    const head = h('li', '', h('code', '', shortenPath(target, home)), h('span', 'muted', field));
    return h('div', 'card', h('ul', 'places', head), renderDiff(lines.join('\n')));
  });
  return section(
    'Proposed change',
    `${plural(items.length, 'item')}; nothing else is touched`,
    h('div', 'stack close', items),
  );
}
