// The plan for applying a proposal. It is bound to what its targets held when it was made, and an edit only to the text
// that it replaces.

import { isUtf8 } from 'node:buffer';
import { dirname } from 'node:path';
import type { Decision } from '../../../state/generated/decision.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal, ProposalItem } from '../../../state/generated/proposal.js';
import { FORMS } from '../../agents/forms/table.js';
import { TrialDisk } from '../../agents/instructions/disk.js';
import { Effects } from '../../agents/instructions/effects.js';
import { defaultTargets } from '../../agents/instructions/places.js';
import type { Proposed } from '../../core/candidate.js';
import { UsageError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { targetOf } from '../../mine/edit/offer.js';
import { mergeEvidence } from '../../mine/score/evidence.js';
import { findOwnRepository } from '../../read/project/identify.js';
import { getCandidate } from '../../store/candidates.js';
import { ConflictError, hashOf, readInside, StaleError } from '../../store/changes.js';
import { getLesson } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';
import { lineOfOnly, replaceIn, takeOut } from '../../text/replace.js';
import { applyEdits, checkEdits, withLessonText, withText } from './edits.js';
import { ifAccessible, stateOfTarget } from './file-plan.js';
import { attempt, type Plan } from './plan.js';
import { suggestInstall } from './suggest.js';

type Choice = Partial<Pick<Lesson, 'form' | 'scope'>> & { edits?: unknown };
type Changed = Required<Pick<Plan, 'lessons' | 'candidates' | 'changes' | 'notices'>>;

/** The proposal only shows a line, which is for the user to edit. */
export class UnchangedError extends ConflictError {}

/** Its action is not "install", so that it teaches the miner nothing about the user's taste in lessons. */
export function planProposal(store: Store, workspace: Workspace, stored: Proposed, choice: Choice = {}): Plan {
  const text = applyEdits(stored, checkEdits(choice.edits ?? {}));
  const subject = { ...withText(store, stored, text, workspace.host.now()), status: 'installed' } as Proposed;
  const plan = { action: 'apply', subject, candidates: [subject] };
  const changed = attempt(() => {
    if (stored.status === 'installed') throw new ConflictError(`The proposal ${stored.id} is applied already.`);
    const { form, scope } = suggestInstall(stored);
    if ((choice.form ?? form) !== form || (choice.scope ?? scope) !== scope)
      throw new UsageError(`This proposal is for a ${scope} ${form}. Another form or scope cannot be chosen.`);
    const changes = changesOf(store, workspace, subject);
    if (subject.proposal.items.every(({ removed, added }) => removed === added))
      throw new UnchangedError(`It changes nothing yet. Edit its text first: skillmine review edit ${stored.id}`);
    return changes;
  });
  if (changed instanceof Error) return { ...plan, obstacle: changed };
  return { ...plan, ...changed, candidates: [subject, ...changed.candidates] };
}

/** Each target is a lesson, whose candidate follows it, or a file of the user's. */
function changesOf(store: Store, workspace: Workspace, candidate: Proposed): Changed {
  const { proposal, evidence, also_from: sources = [] } = candidate;
  const stale = whyStale(store, proposal);
  if (stale) throw new StaleError(`This proposal is out of date, since ${stale}. Nothing was changed.`);
  const plan: Changed = { lessons: [], candidates: [], changes: [], notices: [] };
  let growth = 0;
  const absorbed = proposal.kind === 'merge' ? getCandidate(store, proposal.targets[1]?.lesson ?? '') : undefined;
  for (const [index, { lesson: id = '', path, form }] of proposal.targets.entries()) {
    const items = proposal.items.filter(({ target }) => target === index);
    if (path) {
      const bytes = readOwnFile(path);
      const content = applyToFile(String(bytes), items);
      if (form === 'rule') growth += content.length - String(bytes).length;
      checkRoom(workspace, path, content);
      plan.changes.push({ root: dirname(path), path, expected: hashOf(bytes), content });
      continue;
    }
    const before = getLesson(store, id) as Lesson;
    const lesson = items.reduce((each, item) => applyItem(workspace, each, item), before);
    growth += loadedOf(lesson).length - loadedOf(before).length;
    plan.lessons.push(lesson);
    const source = getCandidate(store, id);
    if (!source) continue;
    if (source.id === absorbed?.id) {
      // Point the absorbed lesson at the one that stays, so that its later duplicates count there.
      plan.candidates.push({ ...source, status: 'scratch', merged_into: proposal.targets[0]?.lesson });
      continue;
    }
    // Added text brings its evidence along, since evidence decides where text may be sent.
    const merged = mergeEvidence(source.evidence, absorbed?.evidence ?? evidence);
    const others = sources.filter((each) => !merged.some(({ session_id: session }) => session === each.session_id));
    const also_from = [...(source.also_from ?? []), ...others];
    const themes = proposal.themes && { themes: [...new Set([...(source.themes ?? []), ...proposal.themes])] };
    const supported = { ...source, ...themes, evidence: merged, ...(also_from.length > 0 && { also_from }) };
    plan.candidates.push(withText(store, supported, lesson, workspace.host.now()));
  }
  const change = `${growth > 0 ? 'grows' : 'shrinks'} by ${plural(Math.abs(growth), 'character')}`;
  return { ...plan, notices: [`The text that every session loads ${growth === 0 ? 'keeps its size' : change}.`] };
}

/** How to take an applied proposal out of the user's file, whose other lines may have changed since. */
export function reversalOf({ proposal }: Proposed, files: Decision['files']): Decision['files'] {
  return files?.map((file) => {
    const bytes = readOwnFile(file.path);
    if (!bytes || !isUtf8(bytes) || hashOf(bytes) === file.expected) return file;
    const content = takeOut(String(bytes), file.content ?? '', applyToFile(file.content ?? '', proposal.items));
    if (content === null)
      throw new StaleError(`The edited lines of ${file.path} have changed since. It was left as it is.`);
    return { ...file, expected: hashOf(bytes), content };
  });
}

function applyToFile(text: string, items: ProposalItem[]): string {
  return items.reduce((each, { removed, added }) => replaceIn(each, removed, added.trimEnd()), text);
}

function applyItem(workspace: Workspace, lesson: Lesson, { field, removed, added }: ProposalItem): Lesson {
  if (field === 'status') return { ...lesson, status: 'archived' };
  if (field === 'scope') return { ...lesson, scope: 'global' };
  if (field === 'check') return { ...lesson, check: JSON.parse(added) };
  if (field === 'form') {
    const agents = lesson.agents?.filter((name) => workspace.agents.some((agent) => agent.name === name)) ?? [];
    const rule: Lesson = { ...lesson, form: 'rule' };
    return { ...rule, agents: agents.length > 0 ? agents : defaultTargets(workspace, rule) };
  }
  if (field !== 'body') return withLessonText(lesson, { ...lesson, [field]: added });
  const body = replaceIn(lesson.body, removed, added).trimEnd();
  return body ? withLessonText(lesson, { ...lesson, body }) : { ...lesson, status: 'archived' };
}

/** What a session holds of a lesson before any use. */
function loadedOf(lesson: Lesson): string {
  if (lesson.status !== 'active') return '';
  const { load, render } = FORMS[lesson.form];
  return load === 'session' ? render(lesson) : lesson.form === 'skill' ? lesson.description : '';
}

/** A longer line can push the end of a file past what an agent reads. */
function checkRoom(workspace: Workspace, path: string, content: string): void {
  const disk = new TrialDisk();
  if (Buffer.byteLength(content) <= (disk.bytes(path)?.length ?? 0)) return;
  const project = findOwnRepository(dirname(path), workspace.host.home)?.root ?? null;
  const harm = new Effects(workspace, project).harm(disk, disk.with(path, Buffer.from(content)), path);
  if (harm) throw new ConflictError(`There is no room for the new text: ${harm}.`);
}

/** Why the proposal is out of date, or null if it can still be applied as it was shown. */
export function whyStale(store: Store, { kind, targets, items }: Proposal): string | null {
  for (const [index, { name, hash, lesson: id = '', path }] of targets.entries()) {
    if (path) {
      const bytes = readOwnFile(path);
      const [{ removed }] = items;
      const stands = removed ? bytes && isUtf8(bytes) && lineOfOnly(String(bytes), removed) : hashOf(bytes) === hash;
      if (!stands) return `${path} has changed`;
      continue;
    }
    const lesson = getLesson(store, id);
    const stands =
      lesson && (kind === 'edit' ? items.every((item) => holds(lesson, item)) : targetOf(lesson).hash === hash);
    if (!stands) return `${name} has changed`;
    if (lesson.pinned && items.some(({ target, field }) => target === index && field === 'status'))
      return `${name} is pinned`;
    for (const target of lesson.targets) {
      const state = ifAccessible(() => stateOfTarget(target, lesson)) ?? 'unreadable';
      // Only archiving may go ahead when a file is missing. Other changes would bring back a file that the user
      // removed.
      if (state !== 'intact' && (state !== 'missing' || kind !== 'archive')) return `${target.path} is ${state}`;
    }
  }
  return null;
}

function holds(lesson: Lesson, { field, removed }: ProposalItem): boolean {
  if (lesson.status !== 'active') return false;
  if (field === 'body') return lineOfOnly(lesson.body, removed) !== null;
  return removed === (field === 'check' ? JSON.stringify(lesson.check) : lesson[field as keyof Lesson]);
}

function readOwnFile(path: string): Buffer | null {
  return ifAccessible(() => readInside(dirname(path), path));
}
