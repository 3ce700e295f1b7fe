// `skillmine review` on a terminal. The store is not held open while a person thinks.

import type { Decision } from '../../state/generated/decision.js';
import type { Form, Scope } from '../../state/generated/lesson.js';
import { FORM_NAMES, SCOPES } from '../agents/forms/table.js';
import type { Candidate } from '../core/candidate.js';
import { codeOf, messageOf, SkillmineError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { installCandidate, previewInstall } from '../lessons/review/install.js';
import type { InstallPreview } from '../lessons/review/preview.js';
import { type CandidateView, listQueue, showCandidate } from '../lessons/review/queue.js';
import { rejectCandidate } from '../lessons/review/reject.js';
import { editCandidate } from '../lessons/review/revisions.js';
import { takeBack, withDecision } from '../lessons/review/undo.js';
import { refillAfter } from '../run/pass/queue.js';
import { getStandingDecision } from '../store/decisions.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { excerpt, plural } from '../text/cut.js';
import {
  describeCandidate,
  describeDoubts,
  describeMemory,
  describeSource,
  tabulateCandidates,
} from './candidate-text.js';
import { askLine, readKey } from './confirm.js';
import { editsBetween, openEditor, toDocument } from './editor.js';
import { describeInstalled, describeText, remarksOn } from './lesson-text.js';
import { printNext } from './next.js';
import { say } from './output.js';
import { titleCell } from './wording.js';

const SHOWN_QUOTES = 3;
const QUOTE_CHARS = 300;
const MAX_RULE_WIDTH = 100;
/** The fields of a memory that the previewed text holds. */
const IN_THE_TEXT = ['symptom', 'root_cause', 'fix', 'verification'];
const KEYS = ['install', 'edit', 'reject', 'skip', 'form', 'where', 'details', 'undo', 'quit'];

type Outcome = 'installed' | 'rejected' | 'skipped';
/** `again` draws the card anew, and `wait` only asks for another key. */
type Next = Outcome | 'edited' | 'again' | 'wait' | 'back' | 'quit';

/** Something that `u` takes back. */
interface Taken {
  card: Reviewing;
  outcome: Outcome | 'edited';
  decision: Decision | undefined;
}

interface Card {
  candidate: CandidateView;
  preview: InstallPreview;
}

export async function reviewInTerminal(workspace: Workspace): Promise<void> {
  const steps: Taken[] = [];
  const count = (outcome: Outcome): number => steps.filter((step) => step.outcome === outcome).length;
  const readQueue = (): Promise<CandidateView[]> => withStore(workspace, (store) => listQueue(store, workspace));
  let card: Reviewing | undefined;
  if ((await readQueue()).length === 0) {
    say(tabulateCandidates([]));
    return printNext(workspace);
  }
  for (;;) {
    // The queue is read anew each time, since a freed place is filled at once.
    const passed = steps.filter(({ outcome }) => outcome !== 'edited').map((step) => step.card.id);
    const left = (await readQueue()).filter(({ id }) => !passed.includes(id));
    card ??= left[0] && new Reviewing(workspace, left[0]);
    const outcome = await card?.decide(`${passed.length + 1} of ${passed.length + left.length}`);
    if (!card || !outcome || outcome === 'quit') break;
    if (outcome === 'back') card = (await undoLast(workspace, steps)) ?? card;
    else if (outcome !== 'again') {
      steps.push({ card, outcome, decision: outcome === 'skipped' ? undefined : card.decision });
      if (outcome !== 'edited') card = undefined;
    }
  }
  const left = await readQueue();
  say(`\n${count('installed')} installed, ${count('rejected')} rejected, ${left.length} left for later.`);
  await printNext(workspace, ['connect', 'service', 'report']);
}

class Reviewing {
  readonly id: string;
  /** The latest decision on this card, for undo. */
  decision: Decision | undefined;
  private choice: { form: Form; scope: Scope };
  /** What the user wrote in the editor, while it is not yet valid. */
  private draft: string | null = null;

  constructor(
    private readonly workspace: Workspace,
    { id, suggested }: CandidateView,
  ) {
    this.id = id;
    this.choice = suggested;
  }

  async decide(position: string): Promise<Exclude<Next, 'wait'>> {
    const card = await unlessRefused(() => this.load());
    // Another surface may have decided it meanwhile.
    if (card?.candidate.status !== 'pending') return 'skipped';
    showCard(card.candidate, card.preview, position);
    for (;;) {
      say(KEYS.map((word) => `[${word[0]}]${word.slice(1)}`).join(' '), 'bold');
      const key = await readKey(KEYS.map((word) => word[0]).join(''));
      const next = (await unlessRefused(() => this.act(key, card))) ?? 'wait';
      if (next !== 'wait') return next;
    }
  }

  private load(): Promise<Card> {
    const { workspace, id, choice } = this;
    return withStore(this.workspace, (store) => ({
      candidate: showCandidate(store, workspace, id),
      preview: previewInstall(store, workspace, id, choice),
    }));
  }

  private async act(key: string | null, card: Card): Promise<Next> {
    const { form, scope } = this.choice;
    if (key === 'i') return this.install(card);
    if (key === 'e') return this.edit(card);
    if (key === 'r') return this.reject();
    if (key === 's') return 'skipped';
    if (key === 'u') return 'back';
    if (key === 'd') {
      say(`\n${describeCandidate(card.candidate, true)}\n`);
      return 'wait';
    }
    if (key === 'f') this.choice = { form: nextOf(FORM_NAMES, form), scope };
    else if (key === 'w') this.choice = { form, scope: nextOf(SCOPES, scope) };
    else return 'quit';
    return 'again';
  }

  private async install({ preview }: Card): Promise<Next> {
    if (preview.problem) throw new SkillmineError(preview.problem);
    if ((await this.load()).preview.digest !== preview.digest) {
      say('It has changed since it was shown.', 'yellow');
      return 'again';
    }
    const acknowledgeRisk = preview.risk.length > 0;
    // Ask for the whole word, so that pressing a key twice cannot acknowledge a risk.
    const question = `Risky: ${preview.risk.join(', ')}. Type "yes" to install it anyway: `;
    if (acknowledgeRisk && (await askLine(question))?.toLowerCase() !== 'yes')
      throw new SkillmineError('Not installed.');
    const options = { ...this.choice, acknowledgeRisk, previewed: preview.digest };
    const installed = await this.record((store) => installCandidate(store, this.workspace, this.id, options));
    say(describeInstalled(installed), 'green');
    return 'installed';
  }

  private async edit({ candidate }: Card): Promise<Next> {
    const before = toDocument(candidate);
    this.draft = await openEditor(this.workspace, this.draft ?? before);
    const after = this.draft;
    const save = (store: Store): Candidate =>
      editCandidate(store, this.workspace, this.id, editsBetween(before, after));
    if (!(await unlessRefused(() => this.record(save))))
      throw new SkillmineError('Your text is kept: press e to go on with it.');
    this.draft = null;
    return this.decision ? 'edited' : 'again';
  }

  private async reject(): Promise<Next> {
    const comment = await askLine('Why? Later mining learns from it (Enter for no reason, Ctrl-C to go back): ');
    if (comment === null) return 'wait';
    await this.record((store) => rejectCandidate(store, this.workspace, this.id, { comment }));
    say('Rejected.', 'green');
    return 'rejected';
  }

  private record<T extends { id: string }>(work: (store: Store) => T): Promise<T> {
    return withStore(this.workspace, (store) => {
      const { result, decision } = withDecision(store, () => work(store));
      this.decision = decision;
      return refillAfter(store, this.workspace, result);
    });
  }
}

/** Returns the card to go back to. If the undo is refused, the step stays on the list. */
async function undoLast(workspace: Workspace, steps: Taken[]): Promise<Reviewing | undefined> {
  const last = steps.at(-1);
  if (!last) say('There is nothing to undo here. "skillmine review undo" goes further back.', 'yellow');
  const undo = (store: Store): true => {
    const standing = getStandingDecision(store, last?.decision?.decision ?? '');
    if (standing) say(`Undone: ${takeBack(store, workspace, standing).undone} ${standing.name}.`, 'green');
    return true;
  };
  return (await unlessRefused(() => withStore(workspace, undo))) ? steps.pop()?.card : undefined;
}

function nextOf<T>(all: readonly T[], current: T): T {
  return all[(all.indexOf(current) + 1) % all.length] as T;
}

/** A failure that the user can act on is shown, and the review goes on. */
async function unlessRefused<T>(work: () => Promise<T>): Promise<T | null> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof SkillmineError) && codeOf(error) === '') throw error;
    say(messageOf(error), 'yellow');
    return null;
  }
}

/** Risks and warnings come last, so that they stay in view when the card is long. */
export function showCard(candidate: CandidateView, preview: InstallPreview, position: string): void {
  const { title, kind, category, occurrences, score, evidence } = candidate;
  const width = Math.min(process.stdout.columns || 80, MAX_RULE_WIDTH);
  say(`\n${`── ${position} `.padEnd(width, '─')}`, 'dim');
  say(titleCell(title), 'bold');
  const facts = [kind === 'proposal' ? kind : category, occurrences > 0 && plural(occurrences, 'session')];
  say(`${[...facts, score && `score ${score.composite.toFixed(2)}`].filter(Boolean).join(' · ')}\n`, 'dim');
  if (candidate.written_note) say(`${candidate.written_note}\n`, 'yellow');
  for (const { quote, agent, project, time } of evidence.slice(0, SHOWN_QUOTES)) {
    say(`  “${excerpt(quote, QUOTE_CHARS)}”`, 'cyan');
    say(`   ${excerpt([agent, project, time?.slice(0, 10)].filter(Boolean).join(' · '), QUOTE_CHARS)}`, 'dim');
  }
  if (evidence.length > SHOWN_QUOTES) say(`   and ${evidence.length - SHOWN_QUOTES} more under details`, 'dim');
  say(`\n${describeText(preview)}\n`);
  for (const field of describeMemory(candidate, IN_THE_TEXT)) say(field);
  for (const remark of remarksOn(preview, [...describeSource(candidate), ...describeDoubts(candidate)])) say(...remark);
}
