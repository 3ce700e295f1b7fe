// The text of a lesson in each form.
import type { Lesson } from '../../state/generated/lesson.js';

export type LessonText = Pick<
  Lesson,
  'name' | 'title' | 'description' | 'trigger' | 'body' | 'tags' | 'response_guard' | 'memory'
>;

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
