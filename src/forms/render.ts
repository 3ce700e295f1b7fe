// The text of a lesson in each form.
import type { Lesson } from '../../state/generated/lesson.js';
import { head } from '../text/cut.js';

const MAX_DESCRIPTION_CHARS = 1024;
/** Names that YAML would read as something other than text. */
const NOT_A_STRING = /^(?:\d.*|true|false|null|yes|no|on|off|y|n)$/;
const FENCE = /^\s*(`{3,}|~{3,})(.*)$/;

export type LessonText = Pick<
  Lesson,
  'name' | 'title' | 'description' | 'trigger' | 'body' | 'tags' | 'response_guard' | 'memory'
>;

/** `quote` writes a YAML value. The lint passes one that escapes nothing, to see each value as the agent will. */
export function renderSkill(lesson: LessonText, quote: (value: string) => string = yamlString): string {
  const { name, tags, response_guard: guard } = lesson;
  const description = oneLine(lesson.description) || oneLine(lesson.title) || name;
  // The format allows no keys of our own, and only strings under `metadata`.
  const frontMatter = [
    `name: ${NOT_A_STRING.test(name) ? quote(name) : name}`,
    `description: ${quote(head(description, MAX_DESCRIPTION_CHARS))}`,
    'metadata:',
    '  source: skillmine',
    tags.length > 0 && `  tags: ${quote(oneLine(tags.join(', ')))}`,
    guard && `  response_guard: ${quote(oneLine(JSON.stringify(guard)))}`,
  ];
  // Claude Code runs !`command`, and a code block that opens with !, as it loads a skill.
  const text = paragraphs(lesson, '#')
    .join('\n\n')
    .replace(/(?<=^|\s)!`/g, '! `')
    .replace(/```!/g, '```');
  return `---\n${frontMatter.filter(Boolean).join('\n')}\n---\n\n${text}\n`;
}

/** A rule shares a file with the user's own text, so nothing in it may reach past its end or pull in another file. */
export function renderRule(lesson: LessonText): string {
  let fence = '';
  const lines = paragraphs(lesson, '###')
    .join('\n\n')
    .replace(/<!--(?=\s*skillmine:)/g, '&lt;!--')
    .split('\n')
    .map((line) => {
      const [, marks = '', rest = ''] = FENCE.exec(line) ?? [];
      if (!fence && marks && !rest.includes('`')) fence = marks;
      else if (fence && marks.startsWith(fence) && !rest.trim()) fence = '';
      return fence ? line : quoteImports(line);
    });
  return `${[...lines, ...(fence ? [fence] : [])].join('\n')}\n`;
}

/** As recall shows it to an agent. */
export function renderMemory(lesson: LessonText): string {
  return `${paragraphs(lesson, '###').join('\n\n')}\n`;
}

function paragraphs({ name, title, trigger, body, memory = {} }: LessonText, level: string): string[] {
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

/** Outside code, Claude Code and Gemini CLI replace `@path` with that file's content. */
function quoteImports(line: string): string {
  return line.replace(/(`+).*?\1|(?<![\w@`])@[\w.~/\\][^\s`]*/g, (match, code) => (code ? match : `\`${match}\``));
}

function oneLine(text: string): string {
  return text
    .replace(/[\p{Cc}\u2028\u2029\ufffe\uffff ]+/gu, ' ')
    .trim()
    .toWellFormed();
}

/** JSON's strings are YAML's too. Some loaders end the front matter at three hyphens, wherever they stand. */
function yamlString(value: string): string {
  return JSON.stringify(value).replace(/(?<=--)-/g, '\\u002d');
}
