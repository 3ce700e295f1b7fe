import type { Edits } from '../../../state/generated/edits.js';
import type { Proposal } from '../../../state/generated/proposal.js';
import type { PageRequest } from '../../../state/generated/request.js';
import { editableField } from '../../core/candidate.js';
import type { InstallPreview } from '../../lessons/review/preview.js';
import { diffProposal } from '../../lessons/review/proposal-diff.js';
import { capitalize, plural } from '../../text/cut.js';
import type { Done } from '../deciding.js';
import type { CandidateDetail } from '../reading.js';
import { approvePreview, askText } from './dialogs.js';
import { type Child, h } from './dom.js';
import { EditablePane } from './editable-pane.js';
import { renderEvidence, renderOpinions, renderScore, renderSource } from './evidence.js';
import { formatAgo, joinFacts, projectName } from './format.js';
import { renderGuard, renderNotices } from './notices.js';
import type { Chosen } from './page.js';
import { renderChecks, renderPreview } from './preview.js';
import { renderDiff, renderText } from './text.js';
import { button, card, muted, paneHead, quietButton, renderPath, section, stack } from './widgets.js';

const MAX_COMMENT_CHARS = 4000;
const REASONS = ['Only true that once', 'The agent knows this already', 'Wrong', 'Too vague'];

export class CandidatePane extends EditablePane<CandidateDetail> {
  protected async load(): Promise<CandidateDetail> {
    const candidate = await this.page.call('candidate', { id: this.id });
    const project = projectName(candidate.source.project, this.page.overview);
    if (candidate.proposal) this.showChoices(candidate.standing === 'applied' ? '' : 'The result');
    else if (candidate.status === 'installed') this.showChoices('Text');
    else this.showChoices({ title: 'Install as', key: this.id, project, note: ' · suggested' });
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
    if (status === 'installed') return [renderChecks(preview.checks), card(renderText(preview.text))];
    // A proposal's diff is shown in the other column, so show the resulting files here.
    const shown = proposal ? { ...preview, text: preview.outputs[0]?.content ?? '' } : preview;
    return renderPreview(shown, this.page.overview);
  }

  protected renderHead(candidate: CandidateDetail): Child {
    const { category, source, created, edited, title, name, description } = candidate;
    const facts = joinFacts(
      candidate.proposal ? 'Proposal' : candidate.community ? 'Shared by someone else' : capitalize(category),
      projectName(source.project, this.page.overview),
      `${candidate.kind === 'mined' ? 'found' : 'added'} ${formatAgo(created)}`,
      edited && 'edited',
    );
    const lead = candidate.proposal?.reason ?? description;
    return [paneHead(facts, title || name, lead), renderNotices(this.page, candidate)];
  }

  protected renderAbout(candidate: CandidateDetail): Child {
    const { overview } = this.page;
    if (candidate.community) return renderSource(candidate.community, candidate.status !== 'installed');
    const evidence =
      (candidate.kind === 'mined' || candidate.evidence.length > 0) && renderEvidence(candidate, overview);
    if (candidate.proposal) return [renderProposal(candidate.proposal, overview.home), evidence];
    return [evidence, renderScore(candidate), renderOpinions(candidate), renderGuard(candidate)];
  }

  protected renderActions(candidate: CandidateDetail): Child {
    const { status, proposal } = candidate;
    const lesson = proposal ? proposal.targets[0]?.lesson : candidate.lesson;
    const open = lesson && quietButton('Open the lesson', () => this.page.open('lessons', lesson));
    if (status === 'installed') return open;
    return [
      this.approveButton(proposal ? 'Apply' : 'Install', 'i', (preview) => this.install(preview)),
      status !== 'rejected' && button('Reject', () => this.reject(candidate), { key: 'r' }),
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
    const message = isProposal ? `Changed ${preview.name}.` : `Installed ${preview.name} as a ${preview.form}.`;
    if (approval) await this.page.decide(message, 'install', { id: this.id, ...choice, ...approval });
  }

  private async reject({ id, name, title, proposal }: CandidateDetail): Promise<void> {
    const comment = await askText({
      title: `Reject this ${proposal ? 'proposal' : 'candidate'}`,
      confirm: 'Reject',
      intro: `“${title}” stays in scratch, and ${proposal ? 'comes back only with new evidence' : 'its duplicates stay out of the queue'}.`,
      label: proposal ? 'Why? (optional)' : 'Why? Later mining learns from it. (optional)',
      maxlength: MAX_COMMENT_CHARS,
      offers: proposal ? [] : REASONS,
    });
    if (comment !== null) await this.page.decide(`Rejected ${name}.`, 'reject', { id, comment });
  }
}

function renderProposal(proposal: Proposal, home: string): Child {
  const items = diffProposal(proposal).map(({ target, field, lines }) =>
    card(h('ul', 'places', h('li', '', renderPath(target, home), muted(field))), renderDiff(lines.join('\n'))),
  );
  return section('Proposed change', `${plural(items.length, 'item')}; nothing else is touched`, stack(items));
}
