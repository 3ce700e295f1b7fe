// `skillmine review` on a terminal. The store is not held open while a person thinks.

import type { Form, Scope } from '../../state/generated/lesson.js';
import { FORM_NAMES, SCOPES } from '../forms/table.js';
import { codeOf, messageOf, SkillmineError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { editCandidate } from '../review/edits.js';
import { installCandidate, previewInstall } from '../review/install.js';
import type { InstallPreview } from '../review/install-types.js';
import { type CandidateView, listQueue, showCandidate } from '../review/queue.js';
import { rejectCandidate } from '../review/reject.js';
import { undoDecision } from '../review/undo.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { describeCandidate, tabulate } from './candidate-text.js';
import { askLine, readKey } from './confirm.js';
import { editsBetween, openEditor, toDocument } from './editor.js';
import { describeInstalled } from './lesson-text.js';
import { say, showCard, showKeys } from './review-card.js';

type Outcome = 'installed' | 'rejected' | 'skipped';
/** `again` draws the card anew, and `wait` only asks for another key. */
type Step = Outcome | 'again' | 'wait' | 'back' | 'quit';

interface Card {
  candidate: CandidateView;
  preview: InstallPreview;
}

export async function reviewInTerminal(workspace: Workspace): Promise<void> {
  const queue = await withStore(workspace, (store) => listQueue(store, workspace.config));
  if (queue.length === 0) return say(tabulate([]));
  const outcomes: Outcome[] = [];
  for (let next = queue[0]; next; next = queue[outcomes.length]) {
    const step = await new Reviewing(workspace, next, `${outcomes.length + 1} of ${queue.length}`).decide();
    if (step === 'quit') break;
    if (step !== 'back') outcomes.push(step);
    else if (outcomes.length === 0)
      say('There is nothing to undo here. "skillmine review undo" goes further back.', 'yellow');
    else if (await takeBack(workspace, queue[outcomes.length - 1]?.id, outcomes.at(-1))) outcomes.pop();
  }
  const count = (outcome: Outcome): number => outcomes.filter((each) => each === outcome).length;
  const [installed, rejected] = [count('installed'), count('rejected')];
  say(`\n${installed} installed, ${rejected} rejected, ${queue.length - installed - rejected} left for later.`);
}

class Reviewing {
  private choice: { form: Form; scope: Scope };
  /** What the user wrote in the editor, while it is not yet valid. */
  private draft: string | null = null;

  constructor(
    private readonly workspace: Workspace,
    private readonly queued: CandidateView,
    private readonly position: string,
  ) {
    this.choice = queued.suggested;
  }

  async decide(): Promise<Outcome | 'back' | 'quit'> {
    for (;;) {
      const card = await attempt(() => this.load());
      // Another surface may have decided it meanwhile.
      if (card?.candidate.status !== 'pending') return 'skipped';
      showCard(card.candidate, card.preview, this.position);
      let step: Step = 'wait';
      while (step === 'wait') {
        showKeys();
        const key = await readKey('iersfwduq');
        step = (await attempt(() => this.act(key, card))) ?? 'wait';
      }
      if (step !== 'again') return step;
    }
  }

  private load(): Promise<Card> {
    const { workspace, queued, choice } = this;
    return this.use(async (store) => ({
      candidate: await showCandidate(store, workspace.config, queued.id),
      preview: previewInstall(store, workspace, queued.id, choice),
    }));
  }

  private async act(key: string | null, card: Card): Promise<Step> {
    const { form, scope } = this.choice;
    if (key === 'i') return this.install(card);
    if (key === 'e') return this.edit(card);
    if (key === 'r') return this.reject();
    if (key === 's') return 'skipped';
    if (key === 'u') return 'back';
    if (key === 'd') {
      say(`\n${describeCandidate(card.candidate)}\n`);
      return 'wait';
    }
    if (key === 'f')
      this.choice = { form: FORM_NAMES[(FORM_NAMES.indexOf(form) + 1) % FORM_NAMES.length] as Form, scope };
    else if (key === 'w') this.choice = { form, scope: SCOPES[(SCOPES.indexOf(scope) + 1) % SCOPES.length] as Scope };
    else return 'quit';
    return 'again';
  }

  private async install({ preview }: Card): Promise<Step> {
    if (preview.problem) throw new SkillmineError(preview.problem);
    if ((await this.load()).preview.digest !== preview.digest) {
      say('It has changed since it was shown.', 'yellow');
      return 'again';
    }
    const acknowledgeRisk = preview.risk.length > 0;
    // A whole word, so that a key pressed twice acknowledges nothing.
    if (
      acknowledgeRisk &&
      (await askLine(`Risky: ${preview.risk.join(', ')}. Type "yes" to install it anyway: `))?.toLowerCase() !== 'yes'
    )
      throw new SkillmineError('Not installed.');
    const options = { ...this.choice, acknowledgeRisk, previewed: preview.digest };
    say(
      describeInstalled(await this.use((store) => installCandidate(store, this.workspace, preview.id, options))),
      'green',
    );
    return 'installed';
  }

  private async edit({ candidate }: Card): Promise<Step> {
    const before = toDocument(candidate);
    this.draft = await openEditor(this.workspace, this.draft ?? before);
    const after = this.draft;
    if (
      !(await attempt(() =>
        this.use((store) => editCandidate(store, this.workspace, candidate.id, editsBetween(before, after))),
      ))
    )
      throw new SkillmineError('Your text is kept: press e to go on with it.');
    this.draft = null;
    return 'again';
  }

  private async reject(): Promise<Step> {
    const comment = await askLine('Why? Later mining learns from it (Enter for no reason, Ctrl-C to go back): ');
    if (comment === null) return 'wait';
    await this.use((store) => rejectCandidate(store, this.workspace, this.queued.id, { comment }));
    say('Rejected.', 'green');
    return 'rejected';
  }

  private use<T>(work: (store: Store) => T | Promise<T>): Promise<T> {
    return withStore(this.workspace, work);
  }
}

async function takeBack(workspace: Workspace, id: string | undefined, outcome: Outcome | undefined): Promise<boolean> {
  if (outcome === 'skipped') return true;
  const done = await attempt(() => withStore(workspace, (store) => undoDecision(store, workspace, id)));
  if (done) say(`Undone: ${done.undone} ${done.name}.`, 'green');
  return done !== null;
}

/** A failure that the user can act on is shown, and the review goes on. */
async function attempt<T>(work: () => Promise<T>): Promise<T | null> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof SkillmineError) && codeOf(error) === '') throw error;
    say(messageOf(error), 'yellow');
    return null;
  }
}
