// What to offer for a lesson that is never loaded, or still corrected.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal, ProposalItem } from '../../../state/generated/proposal.js';
import { FORMS } from '../../agents/forms/table.js';
import { digest } from '../../core/digest.js';
import { sessionKey } from '../../core/session-key.js';
import type { Workspace } from '../../core/workspace.js';
import { excerpt } from '../../text/cut.js';
import { termsOf } from '../../text/terms.js';
import type { TrackRecord } from '../report/records.js';
import { correctionsSince, judgeRecord } from '../report/verdict.js';
import { targetOf } from '../review/proposal-target.js';
import { suitsRule } from '../review/suggest.js';
import type { Offer } from './offer.js';

const MAX_DESCRIPTION_CHARS = 1024;
const MAX_KEYWORDS = 6;
const TRIGGER_CHARS = 240;

const REMINDER = 'This has been missed before. Check your work against it before you finish.';
const CODE_SPAN = /(?<!`)`([^`\n<]{2,40})[^`\n]*`(?!`)/g;

type Remedy = Pick<Offer, 'title'> & { kind: Proposal['kind']; item: Omit<ProposalItem, 'target'> };

export function offerRemedy(workspace: Workspace, record: TrackRecord): Offer[] {
  const { lesson, revised, loads, recalls } = record;
  const { verdict, reason } = judgeRecord(record, workspace.host.now());
  const isCorrected = verdict === 'still corrected';
  if (!isCorrected && verdict !== 'never loaded') return [];
  const corrections = correctionsSince(record, revised);

  // More words do not help a lesson that the agent did not read.
  const read = new Set([...loads, ...recalls].map(sessionKey));
  const wasUnread = FORMS[lesson.form].load !== 'session' && !corrections.some((each) => read.has(sessionKey(each)));
  const toBeRead = wasUnread ? (makeRule(lesson) ?? sharpen(lesson)) : null;
  const remedy = toBeRead ?? (isCorrected ? remind(lesson) : null);
  if (!remedy) return [];
  const { kind, item, ...rest } = remedy;
  const proposal: Proposal = {
    kind,
    reason: isCorrected && wasUnread ? `${reason} The lesson was not loaded there.` : reason,
    targets: [targetOf(lesson)],
    items: [{ target: 0, ...item }],
    basis: [digest(revised), ...new Set(corrections.map((each) => digest(sessionKey(each))))],
  };
  return [{ ...rest, lesson, proposal }];
}

function makeRule(lesson: Lesson): Remedy | null {
  const { name, form, files = [], memory = {} } = lesson;
  // A rule cannot be a draft or be limited to some skills, so a memory with such limits stays a memory.
  const isLimited =
    memory.confidence === 'draft' ||
    memory.confidence === 'deprecated' ||
    [memory.skills, memory.compatible_skills, memory.excluded_skills].some((list) => list?.length);
  if (!suitsRule(lesson) || isLimited || files.length > 0) return null;
  const title = `Make ${name} a rule, which is always in context`;
  return { kind: 'make_rule', title, item: { field: 'form', removed: form, added: 'rule' } };
}

/** An agent chooses a skill by its description alone, and sees the trigger and the commands only afterwards. */
function sharpen({ name, form, description, trigger, body, tags, files }: Lesson): Remedy | null {
  if (form !== 'skill' || files?.some(({ path }) => path === 'SKILL.md')) return null;
  const known = new Set(termsOf(description));
  const isNews = (text: string): boolean => {
    const terms = termsOf(text).filter((term) => !known.has(term));
    for (const term of terms) known.add(term);
    return terms.length > 0;
  };
  const situation = excerpt(trigger, TRIGGER_CHARS).replace(/^(?:use )?when(?:ever)?:? |\.$/gi, '');
  const opening = isNews(situation) ? `Use when: ${situation}.` : '';
  const spans = [...body.matchAll(CODE_SPAN)].map(([, code = '']) => code.trim());
  const keywords = [...spans, ...tags].filter(isNews).slice(0, MAX_KEYWORDS);
  const closing = keywords.length > 0 ? `Applies to work with ${keywords.join(', ')}.` : '';
  const added = [opening, description.trim(), closing].filter(Boolean).join(' ');
  if ((!opening && !closing) || added.length > MAX_DESCRIPTION_CHARS) return null;
  const title = `Say in the description of ${name} when it applies`;
  return { kind: 'describe', title, item: { field: 'description', removed: description, added } };
}

/** What the user typed in a hurry is no instruction, so it is left to the reviewer to say more than this. */
function remind({ name, form, body }: Lesson): Remedy | null {
  // Asking for a command's job in plain words does not mean that its text is wrong.
  if (form === 'command' || body.includes(REMINDER)) return null;
  const item = { field: 'body', removed: '', added: REMINDER } as const;
  return { kind: 'patch', title: `Tell the agent that ${name} keeps being missed`, item };
}
