// A SKILL.md that somebody wrote by hand. An edit changes only what it must, so that fields which skillmine knows
// nothing of (allowed-tools, license) and comments stay.

import { isMap, parseDocument } from 'yaml';
import type { SkillFile } from '../../../state/generated/lesson.js';
import { SKILL_FILE } from '../../agents/forms/skill.js';
import type { TextFields } from '../../core/candidate.js';
import { asObject, asString } from '../../core/json.js';
import { bytesOf } from '../../store/changes.js';
import { excerpt } from '../../text/cut.js';
import { splitFrontMatter } from '../../text/front-matter.js';
import { paragraphs } from '../../text/render.js';

const TITLE_CHARS = 120;
const HEADING = /^#+ +(.+)/;
const TITLE = /^# +(.+)/;
const FRONT_MATTER = /^\ufeff?---[ \t]*\r?\n([\s\S]*?\n)?---[ \t]*(?:\r?\n|$)/;

/** Reads a lesson's text fields from a SKILL.md. */
export function textOfSkillFile(content: string): TextFields {
  const { fields, body } = splitFrontMatter(content);
  const name = asString(fields.name);
  const tags = asString(asObject(fields.metadata).tags).split(',');
  return {
    name,
    title: excerpt(HEADING.exec(body)?.[1] ?? name, TITLE_CHARS),
    description: asString(fields.description).trim(),
    trigger: '',
    body,
    tags: [...new Set(tags.flatMap((tag) => tag.trim() || []))],
  };
}

/** Applies the change from `before` to `after` to the SKILL.md among `files`. `before` defaults to its own text. */
export function reviseSkillFiles(
  files: SkillFile[] | undefined,
  after: TextFields,
  before?: TextFields,
): SkillFile[] | undefined {
  return files?.map((file) => {
    if (file.path !== SKILL_FILE) return file;
    const content = String(bytesOf(file));
    return { ...file, encoding: undefined, content: revise(content, before ?? textOfSkillFile(content), after) };
  });
}

function revise(content: string, before: TextFields, after: TextFields): string {
  const differs = (field: keyof TextFields): boolean => String(before[field]) !== String(after[field]);
  const [head = '', front = ''] = FRONT_MATTER.exec(content) ?? [];
  const parsed = parseDocument(front, { logLevel: 'silent' });
  const document = parsed.errors.length === 0 && isMap(parsed.contents) ? parsed : parseDocument('');
  // Front matter that is not strict YAML is written anew from what can be read of it.
  if (document !== parsed)
    for (const [key, value] of Object.entries(splitFrontMatter(content).fields)) document.set(key, value);
  const fields = (['name', 'description'] as const).filter((field) => differs(field) || !document.has(field));
  for (const field of fields) document.set(field, after[field]);
  if (differs('tags')) {
    if (!isMap(document.get('metadata'))) document.set('metadata', document.createNode({}));
    document.setIn(['metadata', 'tags'], after.tags.join(', '));
  }
  const newHead = fields.length > 0 || differs('tags') ? `---\n${document.toString({ lineWidth: 0 })}---\n` : head;
  const isRewritten = differs('title') || differs('trigger') || differs('body');
  const text =
    newHead +
    (isRewritten ? `\n${bodyOf(textOfSkillFile(content).body, before, after)}\n` : content.slice(head.length));
  return content.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
}

/** The heading is the one that this edit gave, as the title or in the body. Otherwise the file's own stays. */
function bodyOf(present: string, before: TextFields, after: TextFields): string {
  const [inFile, old, heading] = [present, before.body, after.body].map((body) => TITLE.exec(body)?.[1]);
  const title = after.title === before.title ? (heading !== old && heading) || inFile : undefined;
  const body = after.body.replace(TITLE, '');
  return paragraphs({ ...after, title: title ?? after.title, body, memory: undefined }, '#').join('\n\n');
}
