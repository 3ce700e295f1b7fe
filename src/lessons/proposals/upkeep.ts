// What a lesson's record suggests: to archive it, to enforce it, to make it a rule or to use it everywhere.

import { basename } from 'node:path';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal, ProposalItem } from '../../../state/generated/proposal.js';
import { suggestChecks } from '../../agents/checks/suggest.js';
import { FORMS } from '../../agents/forms/table.js';
import type { Instructions } from '../../agents/instructions/written.js';
import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import { digest } from '../../core/digest.js';
import { sessionKey } from '../../core/session-key.js';
import { DAY_MS } from '../../core/time.js';
import type { Workspace } from '../../core/workspace.js';
import { type Offer, targetOf } from '../../mine/edit/offer.js';
import { namesRepository } from '../../mine/score/scope.js';
import { knownProjects } from '../../read/project/known.js';
import { lastPart } from '../../read/project/paths.js';
import { partitionOf } from '../../read/project/projects.js';
import { getCandidate } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';
import type { TrackRecord } from '../report/records.js';
import { correctionsSince, judgeRecord } from '../report/verdict.js';
import { suitsRule } from '../review/suggest.js';

/** For how long it must have been idle: if it was never used, and if it was. */
const IDLE_DAYS = { unused: 21, used: 90 };
/** A lesson does not go stale while its user is away, or at work on another project. */
const MIN_IDLE_SESSIONS = 10;
export const ARCHIVAL = { field: 'status', removed: 'active', added: 'archived' } as const;

type Change = Pick<ProposalItem, 'field' | 'removed' | 'added'>;

/** Rules, guards and checks are at work in every session and leave no trace when they hold, so none can look unused. */
export function offerArchive(record: TrackRecord, now: number): Offer[] {
  const { lesson, revised, sessions, loads, recalls, corrections } = record;
  if (lesson.pinned || FORMS[lesson.form].load === 'session' || lesson.response_guard || lesson.check) return [];
  const uses = [...loads, ...recalls].map(({ time }) => Date.parse(time));
  // A correction shows that it is still wanted.
  const last = [...uses, ...corrections.map(({ time }) => Date.parse(time))].reduce((a, b) => Math.max(a, b), revised);
  const idle = { days: (now - last) / DAY_MS, sessions: sessions.between(last + 1) };
  if (idle.sessions < MIN_IDLE_SESSIONS || idle.days < IDLE_DAYS[uses.length > 0 ? 'used' : 'unused']) return [];
  const reason = `It was not used in the last ${plural(Math.floor(idle.days), 'day')} and ${plural(idle.sessions, 'session')}.`;
  const proposal = changeOf(lesson, 'archive', ARCHIVAL, reason, [digest(last)]);
  return [{ title: `Archive ${lesson.name}, which goes unused`, proposal, lesson }];
}

/** A lesson gives way once the user's own instructions say it, wherever it applies. */
export function offerToGiveWay(store: Store, instructions: Instructions, lesson: Lesson): Offer[] {
  const { id, name, scope, project_id, project_path } = lesson;
  const source = getCandidate(store, id);
  if (!source || lesson.pinned || lesson.check || lesson.response_guard || lesson.form === 'command') return [];
  const project = scope === 'global' ? { id: '', path: '' } : { id: project_id, path: project_path };
  const agents = source.evidence.length > 0 ? source.evidence.map(({ agent }) => agent) : (lesson.agents ?? ['']);
  const heard = agents.map((agent) => ({ agent, project }));
  const statement = instructions.findForLesson({ ...lesson, said: [], themes: source.themes }, heard);
  if (!statement || statement.isSummary) return [];
  const { file, line, text } = statement;
  const place = `${basename(file)} line ${line}`;
  const proposal = changeOf(lesson, 'archive', ARCHIVAL, `${place} says it too: "${text}"`, [digest(text)]);
  return [{ title: `Archive ${name}, since ${place} says it`, proposal, lesson }];
}

/** For a lesson that the user still has to repeat. */
export function offerCheck(store: Store, workspace: Workspace, record: TrackRecord): Offer[] {
  const { lesson, revised } = record;
  const { verdict, reason } = judgeRecord(record, workspace.host.now());
  if (lesson.check || verdict !== 'still corrected') return [];
  const subject = { project: partitionOf(knownProjects(workspace.paths), lesson), origins: null };
  const texts = [`${lesson.title}\n${lesson.body}`, (lesson.said ?? []).join('\n')];
  const checks = suggestChecks(store, workspace, texts, subject)
    .filter(({ unknown_in: projects }) => projects === 0)
    .map(({ check }) => check);
  if (checks.length === 0) return [];
  const added = JSON.stringify(checks.length > 1 ? checks : checks[0]);
  const basis = [digest(revised), ...sessionsOf(correctionsSince(record, revised))];
  const proposal = changeOf(lesson, 'check', { field: 'check', removed: '', added }, reason, basis);
  return [{ title: `Enforce ${lesson.name} with a check`, proposal, lesson }];
}

/** For a lesson that the agent did not read: at all, or where the user had to say it again. */
export function offerRule(record: TrackRecord, now: number): Offer[] {
  const { lesson, revised, loads, recalls } = record;
  const { verdict, reason } = judgeRecord(record, now);
  const isCorrected = verdict === 'still corrected';
  if ((!isCorrected && verdict !== 'never loaded') || !mayBeRule(lesson)) return [];
  const corrected = sessionsOf(correctionsSince(record, revised));
  if (sessionsOf([...loads, ...recalls]).some((session) => corrected.includes(session))) return [];
  const why = isCorrected ? `${reason} The lesson was not loaded there.` : reason;
  const change = { field: 'form', removed: lesson.form, added: 'rule' } as const;
  const proposal = changeOf(lesson, 'make_rule', change, why, [digest(revised), ...corrected]);
  return [{ title: `Make ${lesson.name} a rule, which is always in context`, lesson, proposal }];
}

function mayBeRule(lesson: Lesson): boolean {
  const { form, files = [], memory = {} } = lesson;
  // A rule cannot be a draft or be limited to some skills, so a memory with such limits stays a memory.
  const isLimited =
    memory.confidence === 'draft' ||
    memory.confidence === 'deprecated' ||
    [memory.skills, memory.compatible_skills, memory.excluded_skills].some((list) => list?.length);
  return FORMS[form].load !== 'session' && suitsRule(lesson) && !isLimited && files.length === 0;
}

/** For a project's lesson that the user has said in another project since they chose its scope. */
export function offerWidening({ lesson, installed, elsewhere }: TrackRecord): Offer[] {
  const said = elsewhere.filter(
    ({ time, project }) => Date.parse(time) >= installed && !project.startsWith(UNKNOWN_FOLDER),
  );
  const sessions = sessionsOf(said);
  if (sessions.length === 0) return [];
  const projects = new Set(said.map(({ project_id: id }) => lastPart(id)));
  const caution = namesRepository(lesson) ? ' It names files or tasks that other projects may lack.' : '';
  const reason = `It is installed for one project, and you said it in ${plural(sessions.length, 'session')} of ${plural(projects.size, 'other project')}.${caution}`;
  const change = { field: 'scope', removed: lesson.scope, added: 'global' } as const;
  const proposal = changeOf(lesson, 'widen', change, reason, sessions);
  return [{ title: `Use ${lesson.name} in every project`, lesson, scope: 'global', proposal }];
}

/** A proposal to change one field of one lesson. */
function changeOf(lesson: Lesson, kind: Proposal['kind'], change: Change, reason: string, basis: string[]): Proposal {
  return { kind, reason, targets: [targetOf(lesson)], items: [{ target: 0, ...change }], basis };
}

/** As a proposal's basis names them. */
function sessionsOf(events: { agent: string; session: string }[]): string[] {
  return [...new Set(events.map((each) => digest(sessionKey(each))))];
}
