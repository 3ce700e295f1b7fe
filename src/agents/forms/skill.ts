import { join } from 'node:path';
import type { Lesson, SkillFile } from '../../../state/generated/lesson.js';
import { SkillmineError } from '../../core/errors.js';
import {
  essentials,
  type LessonText,
  skillDescription,
  withoutExpansions,
  yamlName,
  yamlString,
} from '../../text/render.js';
import type { Exposed, FormSpec, Output, Places, SkillFolder } from './form.js';
import { renderMemory } from './memory.js';

export const SKILL_FILE = 'SKILL.md';

export const skill: FormSpec = {
  label: 'Skill',
  plural: 'Skills',
  key: 's',
  meaning: 'Loaded when a task calls for it',
  render: (lesson) => ownSkillFile(lesson) ?? renderSkill(lesson),
  exposed: exposedOfSkill,
  place: placeSkill,
  isFolder: true,
  recall: (lesson) =>
    lesson.files?.length ? renderPointer(lesson) : `${renderMemory(lesson)}\n(Skill: ${lesson.name})`,
  load: 'named',
};

/** Whether a $1 in it is plain text. The author of a SKILL.md that came as a file may mean an argument. */
export function isLiteral({ form, files = [] }: Lesson): boolean {
  return form === 'command' || (form === 'skill' && files.every(({ path, literal }) => path !== SKILL_FILE || literal));
}

function placeSkill(lesson: Lesson, places: Places): Output[] {
  const text = skill.render(lesson);
  const escaped = isLiteral(lesson) ? escapeArguments(text) : text;
  return places.skillFolders(escaped !== text).flatMap((place) => {
    const main = { path: SKILL_FILE, content: place.escapesArguments ? escaped : text };
    // SKILL.md comes last, so that no agent loads a skill whose other files are yet to come.
    return placeFolder(lesson.name, [...otherFiles(lesson), main], place);
  });
}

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

export function placeFolder(name: string, files: SkillFile[], { folder, agents }: SkillFolder): Output[] {
  const stray = files.find(({ path }) => path.split('/').some((part) => /^\.{0,2}$|[\\:\0]|^\.git$/i.test(part)));
  if (stray) throw new SkillmineError(`"${stray.path}" is not a plain path inside the skill's folder.`);
  return files.map((file) => ({ ...file, kind: 'file', agents, root: folder, path: join(folder, name, file.path) }));
}

/** `quote` writes a YAML value. The lint passes one that escapes nothing, to see each value as the agent will. */
export function renderSkill(lesson: LessonText, quote: (value: string) => string = yamlString): string {
  const description = skillDescription(lesson);
  const text = withoutExpansions(essentials(lesson, '#', description).join('\n\n'));
  return `---\nname: ${yamlName(lesson.name)}\ndescription: ${quote(description)}\n---\n\n${text}\n`;
}

/** Keeps the $1 of a shell script or a query from being taken for an argument. The front matter is not filled in. */
export function escapeArguments(text: string): string {
  return text.replace(/^---\n.*?\n---\n|(?<!\\)\$(?=\d+\b)/gs, (match) => (match === '$' ? '\\$' : match));
}

export function ownSkillFile({ files = [] }: Pick<Lesson, 'files'>): string | undefined {
  const file = files.find(({ path }) => path === SKILL_FILE);
  return file && textIn(file);
}

export function otherFiles({ files = [] }: Pick<Lesson, 'files'>): SkillFile[] {
  return files.filter(({ path }) => path !== SKILL_FILE);
}

function textIn({ content, encoding }: SkillFile): string {
  return Buffer.from(content, encoding).toString();
}

/** For a lesson that is too long to be recalled whole, or has files that must be read where they are. */
export function renderPointer({ id, name, targets }: Lesson): string {
  const file = targets.find(({ path }) => path.endsWith('SKILL.md'))?.path;
  return `### ${name}\n\nThis may apply too. ${file ? `Read ${file}` : `Run \`skillmine lessons show ${id}\``} first.`;
}
