// What a lesson comes to on disk, and what the risk lint says of exactly that.
import { dirname, join } from 'node:path';
import type { Lesson, SkillFile, Target } from '../../state/generated/lesson.js';
import { type LessonText, renderMemory, renderRule, renderSkill } from '../forms/render.js';
import { rulePlaces, skillFolders } from '../inventory/places.js';
import { SkillmineError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { lintFrontMatter } from '../risk/front-matter.js';
import { lintRisk, type RiskFinding } from '../risk/lint.js';
import { bytesOf } from '../store/changes.js';

const SKILL_FILE = 'SKILL.md';

/** A file, or an entry in one. */
export type Output = Omit<Target, 'hash'> & Omit<SkillFile, 'path'>;

export interface Finding extends RiskFinding {
  /** Set where the line is not one of the lesson's main text, but of this other file. */
  file?: string;
}

/** The SKILL.md, the rule's entry, or the memory. */
export function textOf(lesson: Lesson): string {
  if (lesson.form === 'skill') return ownSkillFile(lesson) ?? renderSkill(lesson);
  return lesson.form === 'rule' ? renderRule(lesson) : renderMemory(lesson);
}

export function findRisks(lesson: Lesson): Finding[] {
  if (lesson.form !== 'skill') {
    // A memory is found by its description, and shown with it in lists.
    const described = lesson.form === 'memory' ? lintFile({ path: 'description', content: lesson.description }) : [];
    return [...lintRisk(textOf(lesson)), ...described];
  }
  const own = ownSkillFile(lesson);
  const main = own === undefined ? lintSkill(lesson) : lintRisk(own);
  const others = otherFiles(lesson).flatMap((file) => {
    const found = lintFile(file);
    // Some agents also load the skills in a skill's subfolders.
    const hidden = /\/skill\.md$/i.test(file.path) ? lintFrontMatter(file.content, found) : [];
    return [...found, ...hidden.map((finding) => ({ ...finding, file: file.path }))];
  });
  return [...main, ...lintFrontMatter(own ?? '', main), ...others];
}

export function lintSkill(lesson: LessonText): Finding[] {
  return lintRisk(renderSkill(lesson, (value) => value));
}

export function lintFile(file: SkillFile): Finding[] {
  const text = bytesOf(file)?.toString() ?? '';
  const findings = lintRisk(text).map((finding) => ({ ...finding, file: file.path }));
  // In an image nearly every "line" has control characters, and one finding says as much as a thousand.
  const first = findings.find(({ label }) => label === 'hidden-unicode');
  return text.includes('\0') ? findings.filter((each) => each.label !== first?.label || each === first) : findings;
}

export function outputsOf(workspace: Workspace, lesson: Lesson): Output[] {
  if (lesson.status !== 'active' || lesson.form === 'memory') return [];
  const outputs = lesson.form === 'skill' ? skillOutputs(workspace, lesson) : ruleOutputs(workspace, lesson);
  if (outputs.length > 0) return outputs;
  const targets = lesson.agents?.join(', ') || 'none';
  throw new SkillmineError(
    `No install target (${targets}) has a place for a ${lesson.scope} ${lesson.form}. Choose another form, scope or agent.`,
  );
}

/** SKILL.md comes last, so that no agent loads a skill whose other files are yet to come. */
export function skillFilesOf(lesson: Lesson): SkillFile[] {
  return [...otherFiles(lesson), { path: SKILL_FILE, content: ownSkillFile(lesson) ?? renderSkill(lesson) }];
}

function skillOutputs(workspace: Workspace, lesson: Lesson): Output[] {
  const files = skillFilesOf(lesson);
  const stray = files.find(({ path }) => path.split('/').some((part) => /^\.{0,2}$|[\\:\0]|^\.git$/i.test(part)));
  if (stray) throw new SkillmineError(`"${stray.path}" is not a plain path inside the skill's folder.`);
  return skillFolders(workspace, lesson).flatMap(({ folder, agents }) =>
    files.map(
      (file): Output => ({ ...file, kind: 'file', agents, root: folder, path: join(folder, lesson.name, file.path) }),
    ),
  );
}

function ruleOutputs(workspace: Workspace, lesson: Lesson): Output[] {
  const text = renderRule(lesson);
  return rulePlaces(workspace, lesson).map(({ agents, ...place }): Output => {
    if ('file' in place) return { kind: 'entry', agents, root: dirname(place.file), path: place.file, content: text };
    const content = place.frontMatter ? `---\n${place.frontMatter}\n---\n\n${text}` : text;
    return {
      kind: 'file',
      agents,
      root: place.folder,
      path: join(place.folder, lesson.name + place.extension),
      content,
    };
  });
}

function ownSkillFile({ files = [] }: Lesson): string | undefined {
  const file = files.find(({ path }) => path === SKILL_FILE);
  return file && bytesOf(file)?.toString();
}

function otherFiles({ files = [] }: Lesson): SkillFile[] {
  return files.filter(({ path }) => path !== SKILL_FILE);
}
