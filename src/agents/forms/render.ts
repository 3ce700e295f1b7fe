// The text of a lesson in each form.
import type { Lesson } from '../../../state/generated/lesson.js';
import { termsOf } from '../../text/terms.js';

const FENCE = /^\s*(`{3,}|~{3,})(.*)$/;
const FIRST_SENTENCE = /^(?:#.*\s*)?.*?(?:[.!?](?=\s)|$)/m;
/** Filler triggers, which tell the agent nothing and are left out. */
const ALWAYS = /^(?:always|whenever the work touches on this)\W*$/i;

export type LessonText = Pick<
  Lesson,
  'name' | 'title' | 'description' | 'trigger' | 'body' | 'tags' | 'response_guard' | 'memory'
>;

/** The lesson's paragraphs, without those that repeat another or `known`, a text that the agent has read already. */
export function essentials(lesson: LessonText, level: string, known = ''): string[] {
  const { title, trigger, body } = lesson;
  const told = new Set(termsOf([known, title, FIRST_SENTENCE.exec(body.trim())?.[0]].join('\n')));
  const isIdle = ALWAYS.test(trigger) || termsOf(trigger).every((term) => told.has(term));
  const isTitle = body.trim().replace(/\.$/, '') === title.trim();
  return paragraphs({ ...lesson, trigger: isIdle ? '' : trigger, body: isTitle ? '' : body }, level);
}

export function paragraphs({ name, title, trigger, body, memory = {} }: LessonText, level: string): string[] {
  const heading = oneLine(title) || name;
  const text = body.replace(/\r\n?/g, '\n').replace(/^\n+/, '').trimEnd();
  const [first = '', ...others] = text.split('\n');
  const repeatsTitle = /^#+ /.test(first) && first.replace(/^#+ +/, '').trim() === heading;
  const labelled = (label: string, value = ''): string => value.trim() && `${label}: ${value.trim()}`;
  return [
    `${level} ${heading}`,
    /^(?:when(?:ever)?|before|after|if)\b/i.test(trigger.trim())
      ? oneLine(trigger)
      : labelled('When', oneLine(trigger)),
    repeatsTitle ? others.join('\n').replace(/^\n+/, '') : text,
    labelled('Symptom', memory.symptom),
    labelled('Root cause', memory.root_cause),
    labelled('Fix', memory.fix),
    labelled('Verification', memory.verification),
  ].filter(Boolean);
}

/** Outside code, agents replace `@path` with that file's content. */
export function quoteImports(text: string): string {
  return outsideCode(text, (line) =>
    line.replace(/(`+).*?\1|(?<![\w@`])@[\w.~/\\][^\s`]*/g, (match, code) => (code ? match : `\`${match}\``)),
  );
}

/** Changes the lines that stand in no code block, and closes a block that is left open. */
export function outsideCode(text: string, change: (line: string) => string): string {
  let fence = '';
  const lines = text.split('\n').map((line) => {
    const [, marks = '', rest = ''] = FENCE.exec(line) ?? [];
    if (!fence && marks && !rest.includes('`')) fence = marks;
    else if (fence && marks.startsWith(fence) && !rest.trim()) fence = '';
    return fence ? line : change(line);
  });
  return [...lines, ...(fence ? [fence] : [])].join('\n');
}

export function oneLine(text: string): string {
  return text
    .replace(/[\p{Cc}\u2028\u2029\ufffe\uffff ]+/gu, ' ')
    .trim()
    .toWellFormed();
}

/** For a lesson that is too long to be recalled whole, or has files that must be read where they are. */
export function renderPointer({ id, name, targets }: Lesson): string {
  const file = targets.find(({ path }) => path.endsWith('SKILL.md'))?.path;
  return `### ${name}\n\nThis may apply too. ${file ? `Read ${file}` : `Run \`skillmine lessons show ${id}\``} first.`;
}
