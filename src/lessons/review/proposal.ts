// The plan for applying a proposal.

import { dirname } from 'node:path';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { ProposalItem } from '../../../state/generated/proposal.js';
import { TrialDisk } from '../../agents/instructions/disk.js';
import { Effects } from '../../agents/instructions/effects.js';
import { defaultTargets } from '../../agents/instructions/places.js';
import type { Proposed } from '../../core/candidate.js';
import { UsageError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { mergeEvidence } from '../../mine/score/evidence.js';
import { findOwnRepository } from '../../read/project/identify.js';
import { getCandidate } from '../../store/candidates.js';
import { bytesOf, ConflictError, StaleError } from '../../store/changes.js';
import { getLesson } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { applyEdits, checkEdits, withLessonText, withText } from './edits.js';
import type { Plan } from './plan.js';
import { attempt } from './plan.js';
import { readOwnSkill, whyStale } from './proposal-target.js';
import { suggestInstall } from './suggest.js';

type Changed = Required<Pick<Plan, 'lessons' | 'candidates' | 'changes'>>;

/** Its action is not "install", so that it teaches the miner nothing about the user's taste in lessons. */
export function planProposal(
  store: Store,
  workspace: Workspace,
  stored: Proposed,
  choice: Partial<Pick<Lesson, 'form' | 'scope'>> & { edits?: unknown } = {},
): Plan {
  const text = applyEdits(stored, checkEdits(choice.edits ?? {}));
  const subject = { ...withText(store, stored, text, workspace.host.now()), status: 'installed' } as Proposed;
  const plan = { action: 'apply', subject, candidates: [subject] };
  const changed = attempt(() => {
    if (stored.status === 'installed') throw new ConflictError(`The proposal ${stored.id} is applied already.`);
    const { form, scope } = suggestInstall(stored);
    if ((choice.form ?? form) !== form || (choice.scope ?? scope) !== scope)
      throw new UsageError(`This proposal is for a ${scope} ${form}. Another form or scope cannot be chosen.`);
    return changesOf(store, workspace, subject);
  });
  if (changed instanceof Error) return { ...plan, obstacle: changed };
  return { ...plan, ...changed, candidates: [subject, ...changed.candidates] };
}

/** Each target is a lesson, whose candidate follows it, or a file of the user's. */
function changesOf(store: Store, workspace: Workspace, { proposal, evidence }: Proposed): Changed {
  const stale = whyStale(store, proposal);
  if (stale) throw new StaleError(`This proposal is out of date, since ${stale}. Nothing was changed.`);
  const plan: Changed = { lessons: [], candidates: [], changes: [] };
  const absorbed = proposal.kind === 'merge' ? getCandidate(store, proposal.targets[1]?.lesson ?? '') : undefined;
  for (const [index, { lesson: id = '', path, hash }] of proposal.targets.entries()) {
    const items = proposal.items.filter(({ target }) => target === index);
    if (path) {
      const content = items.reduce(
        (text, { line, added }) => (line ? replaceLine(text, line, added) : appendTo(text, added)),
        String(readOwnSkill(path)),
      );
      checkRoom(workspace, path, content);
      plan.changes.push({ root: dirname(path), path, expected: hash, content });
      continue;
    }
    const lesson = items.reduce((each, item) => applyItem(workspace, each, item), getLesson(store, id) as Lesson);
    plan.lessons.push(lesson);
    const source = getCandidate(store, id);
    if (!source) continue;
    if (source.id === absorbed?.id) {
      // Point the absorbed lesson at the one that stays, so that its later repeats count there.
      plan.candidates.push({ ...source, status: 'scratch', merged_into: proposal.targets[0]?.lesson });
      continue;
    }
    // Added text brings its evidence along, since evidence decides where text may be sent. A promoted memory's quotes
    // are marked as the agent's, so that they do not count as corrections of this skill.
    const added = (absorbed?.evidence ?? evidence).map((entry) =>
      proposal.kind === 'patch_skill' ? { ...entry, voice: 'agent' as const } : entry,
    );
    const supported = { ...source, evidence: mergeEvidence(source.evidence, added) };
    plan.candidates.push(withText(store, supported, lesson, workspace.host.now()));
  }
  return plan;
}

function applyItem(workspace: Workspace, lesson: Lesson, { field, added }: ProposalItem): Lesson {
  if (field === 'status') return { ...lesson, status: 'archived' };
  if (field === 'scope') return { ...lesson, scope: 'global' };
  if (field === 'description') return withLessonText(lesson, { ...lesson, description: added });
  if (field === 'check') return { ...lesson, check: JSON.parse(added) };
  if (field === 'form') {
    const agents = lesson.agents?.filter((name) => workspace.agents.some((agent) => agent.name === name)) ?? [];
    const rule: Lesson = { ...lesson, form: 'rule' };
    return { ...rule, agents: agents.length > 0 ? agents : defaultTargets(workspace, rule) };
  }
  const files = lesson.files?.map((file) =>
    file.path === 'SKILL.md' ? { path: file.path, content: appendTo(String(bytesOf(file)), added) } : file,
  );
  return { ...lesson, body: appendTo(lesson.body, added).trimEnd(), files };
}

/** A longer line can push the end of a file past what an agent reads. */
function checkRoom(workspace: Workspace, path: string, content: string): void {
  const disk = new TrialDisk();
  if (Buffer.byteLength(content) <= (disk.bytes(path)?.length ?? 0)) return;
  const project = findOwnRepository(dirname(path), workspace.host.home)?.root ?? null;
  const harm = new Effects(workspace, project).harm(disk, disk.with(path, Buffer.from(content)), path);
  if (harm) throw new ConflictError(`There is no room for the new text: ${harm}.`);
}

/** The line keeps its byte-order mark and its kind of line end. */
function replaceLine(text: string, line: number, added: string): string {
  const lines = text.split('\n');
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const replaced = (lines[line - 1] ?? '').replace(/[^\ufeff\r][^\r]*/, () => added.trimEnd().replace(/\r?\n/g, end));
  return lines.with(line - 1, replaced).join('\n');
}

/** Every character that is there stays, and the new lines end as the old ones do. */
function appendTo(text: string, added: string): string {
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const last = text.trimEnd().split('\n').at(-1) ?? '';
  const wanted = last.startsWith('- ') && added.startsWith('- ') ? 1 : 2;
  const present = text.slice(text.trimEnd().length).split('\n').length - 1;
  return `${text}${end.repeat(Math.max(0, wanted - present))}${added.trim().split(/\r?\n/).join(end)}${end}`;
}
