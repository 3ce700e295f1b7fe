// A lesson as Markdown, and the escapes that keep an agent from reading more into it than text.

import type { Lesson } from '../../state/generated/lesson.js';
import { head } from './cut.js';
import { termsOf } from './terms.js';

const MAX_DESCRIPTION_CHARS = 1024;
/** Names that YAML would read as something other than text. */
const NOT_A_STRING = /^(?:\d.*|true|false|null|yes|no|on|off|y|n)$/;
const FENCE = /^\s*(`{3,}|~{3,})(.*)$/;
const FIRST_SENTENCE = /^(?:#.*\s*)?.*?(?:[.!?](?=\s)|$)/m;
/** Filler triggers, which tell the agent nothing and are left out. */
const ALWAYS = /^(?:always|whenever the work touches on this)\W*$/i;

export type LessonText = Pick<
  Lesson,
  'name' | 'title' | 'description' | 'trigger' | 'body' | 'tags' | 'response_guard' | 'memory'
>;

/** The lesson's paragraphs, without those that only restate another or `known`, a text that the agent has read already. */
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
  const opensWithTitle = /^#+ /.test(first) && first.replace(/^#+ +/, '').trim() === heading;
  const labelled = (label: string, value = ''): string => value.trim() && `${label}: ${value.trim()}`;
  return [
    `${level} ${heading}`,
    /^(?:when(?:ever)?|before|after|if)\b/i.test(trigger.trim())
      ? oneLine(trigger)
      : labelled('When', oneLine(trigger)),
    opensWithTitle ? others.join('\n').replace(/^\n+/, '') : text,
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
function outsideCode(text: string, change: (line: string) => string): string {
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

export function skillDescription({ description, title, name }: LessonText, maxChars = MAX_DESCRIPTION_CHARS): string {
  return head(oneLine(description) || oneLine(title) || name, maxChars);
}

/** A SKILL.md with every field shown, as in a catalog. Format 1 installed it too, and its conversion relies on that. */
export function renderInFull(lesson: LessonText): string {
  const { name, tags, response_guard: guard } = lesson;
  const frontMatter = [
    `name: ${yamlName(name)}`,
    `description: ${yamlString(skillDescription(lesson))}`,
    'metadata:',
    '  source: skillmine',
    tags.length > 0 && `  tags: ${yamlString(oneLine(tags.join(', ')))}`,
    guard && `  response_guard: ${yamlString(oneLine(JSON.stringify(guard)))}`,
  ];
  const text = withoutExpansions(paragraphs(lesson, '#').join('\n\n'));
  return `---\n${frontMatter.filter(Boolean).join('\n')}\n---\n\n${text}\n`;
}

/** A rule shares a file with the user's own text, so nothing in it may reach past its end or pull in another file. */
export function guardRule(paragraphs: string[]): string {
  const text = quoteImports(paragraphs.join('\n\n').replace(/<!--(?=\s*skillmine:)/g, '&lt;!--'));
  // Claude Code drops a comment that starts a line.
  return `${outsideCode(text, (line) => line.replace(/^( {0,3})<!--/, '$1\\<!--'))}\n`;
}

export function yamlName(name: string): string {
  return NOT_A_STRING.test(name) ? yamlString(name) : name;
}

/** JSON's strings are YAML's too. Some loaders end the front matter at three hyphens, wherever they stand. */
export function yamlString(value: string): string {
  return JSON.stringify(value).replace(/(?<=--)-/g, '\\u002d');
}

/** Claude Code runs !`command`, and a code block that opens with !, as it loads a skill or a command. */
export function withoutExpansions(text: string): string {
  return text.replace(/(?<=^|\s)!`/g, '! `').replace(/```!/g, '```');
}
