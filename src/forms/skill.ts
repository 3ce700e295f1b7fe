import { join } from 'node:path';
import type { Lesson, SkillFile } from '../../state/generated/lesson.js';
import { SkillmineError } from '../model/errors.js';
import { head } from '../text/cut.js';
import type { Exposed, FormSpec, Output, Placed } from './form.js';
import { renderMemory } from './memory.js';
import type { LessonText } from './render.js';
import { oneLine, paragraphs, renderPointer } from './render.js';

const MAX_DESCRIPTION_CHARS = 1024;

/** Names that YAML would read as something other than text. */
const NOT_A_STRING = /^(?:\d.*|true|false|null|yes|no|on|off|y|n)$/;

export const SKILL_FILE = 'SKILL.md';

export const skill: FormSpec = {
  label: 'Skill',
  plural: 'Skills',
  key: 's',
  meaning: 'Loaded when a task calls for it',
  render: (lesson) => ownSkillFile(lesson) ?? renderSkill(lesson),
  exposed: exposedOfSkill,
  place: (lesson, places) => placeFolder(lesson.name, skillFilesOf(lesson), places.skillFolders()),
  isFolder: true,
  recall: (lesson) =>
    lesson.files?.length ? renderPointer(lesson) : `${renderMemory(lesson)}\n(Skill: ${lesson.name})`,
  load: 'named',
};

export function exposedOfSkill(lesson: LessonText & Pick<Lesson, 'files'>): Exposed[] {
  const own = ownSkillFile(lesson);
  return [
    own === undefined ? { text: renderSkill(lesson, (value) => value) } : { text: own, hasForeignFrontMatter: true },
    // Some agents also load the skills in a skill's subfolders.
    ...otherFiles(lesson).map((file) => ({
      file: file.path,
      text: textIn(file),
      hasForeignFrontMatter: /\/skill\.md$/i.test(file.path),
    })),
  ];
}

/** SKILL.md comes last, so that no agent loads a skill whose other files are yet to come. */
export function skillFilesOf(lesson: Lesson): SkillFile[] {
  return [...otherFiles(lesson), { path: SKILL_FILE, content: skill.render(lesson) }];
}

export function placeFolder(name: string, files: SkillFile[], folders: Placed<{ folder: string }>[]): Output[] {
  const stray = files.find(({ path }) => path.split('/').some((part) => /^\.{0,2}$|[\\:\0]|^\.git$/i.test(part)));
  if (stray) throw new SkillmineError(`"${stray.path}" is not a plain path inside the skill's folder.`);
  return folders.flatMap(({ folder, agents }) =>
    files.map((file): Output => ({ ...file, kind: 'file', agents, root: folder, path: join(folder, name, file.path) })),
  );
}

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
  const text = withoutExpansions(paragraphs(lesson, '#').join('\n\n'));
  return `---\n${frontMatter.filter(Boolean).join('\n')}\n---\n\n${text}\n`;
}

/** JSON's strings are YAML's too. Some loaders end the front matter at three hyphens, wherever they stand. */
export function yamlString(value: string): string {
  return JSON.stringify(value).replace(/(?<=--)-/g, '\\u002d');
}

function ownSkillFile({ files = [] }: Pick<Lesson, 'files'>): string | undefined {
  const file = files.find(({ path }) => path === SKILL_FILE);
  return file && textIn(file);
}

function otherFiles({ files = [] }: Pick<Lesson, 'files'>): SkillFile[] {
  return files.filter(({ path }) => path !== SKILL_FILE);
}

function textIn({ content, encoding }: SkillFile): string {
  return Buffer.from(content, encoding).toString();
}

/** Claude Code runs !`command`, and a code block that opens with !, as it loads a skill or a command. */
export function withoutExpansions(text: string): string {
  return text.replace(/(?<=^|\s)!`/g, '! `').replace(/```!/g, '```');
}
