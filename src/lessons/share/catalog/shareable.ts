import type { CatalogEntry } from '../../../../state/generated/catalog.js';
import type { Lesson, SkillFile } from '../../../../state/generated/lesson.js';
import { otherFiles, ownSkillFile, SKILL_FILE } from '../../../agents/forms/skill.js';
import { FORMS } from '../../../agents/forms/table.js';
import { mapTexts } from '../../../core/json.js';
import type { Workspace } from '../../../core/workspace.js';
import { bytesOf, hashOf } from '../../../store/changes.js';
import { createRedactor } from '../../../text/redact/redact.js';
import { renderInFull } from '../../../text/render.js';
import { textFileOf } from './manifest.js';
import { describeProject, shareProject } from './project.js';

const ANY_HOME = /(?<![\w.:/-])(?:\/home|\/Users|[A-Za-z]:[\\/]+Users)[\\/]+[^\\/\s`'"<>$]+/g;

export interface Shareable {
  entry: CatalogEntry & Pick<Lesson, 'form'>;
  files: SkillFile[];
}

/** What a catalog holds of a lesson: its approved text and its checks. Never its evidence, nor what the user said. */
export async function shareable(lesson: Lesson, workspace: Workspace): Promise<Shareable> {
  const clean = withoutLocalText(lesson, workspace);
  const { id, name, form, scope, title, description, trigger, category, tags, check, response_guard, memory } = clean;
  const { isFolder } = FORMS[form];
  const files = isFolder ? skillFilesOf(clean) : [{ path: textFileOf(clean), content: `${clean.body.trim()}\n` }];
  const local = { id: lesson.project_id, path: lesson.project_path };
  const entry = {
    id,
    name,
    form,
    scope,
    ...(scope !== 'global' && { project: shareProject(await describeProject(workspace, local)) }),
    title,
    description,
    trigger,
    category,
    tags,
    check,
    response_guard,
    // A skill's file spells these out already.
    memory: isFolder ? undefined : memory,
    files: Object.fromEntries(files.map((file) => [file.path, hashOf(bytesOf(file)) as string])),
  };
  return { entry, files };
}

/** The lesson without secrets, and without the paths of this machine. */
function withoutLocalText(lesson: Lesson, { host, config }: Workspace): Lesson {
  const redact = createRedactor({ ...config, redact_secrets: true });
  const project = lesson.project_path === host.home ? '' : lesson.project_path;
  const clean = <T>(value: T, projectName = '<project>'): T =>
    mapTexts(value, (text) =>
      replacePath(replacePath(redact(text), project, projectName), host.home, '~').replace(ANY_HOME, '~'),
    );
  const { title, description, trigger, body, tags, memory, response_guard } = lesson;
  return {
    ...lesson,
    ...clean({ title, description, trigger, body, tags, memory, response_guard }),
    // A check is matched against real commands and paths, so it can hold no placeholder.
    check: clean(lesson.check, '.'),
    files: lesson.files?.map((file) => (file.encoding === 'base64' ? file : { ...file, content: clean(file.content) })),
  };
}

function replacePath(text: string, path: string, name: string): string {
  if (path.length <= 1) return text;
  const pattern = path.replace(/[.*+?^${}()|[\]]/g, '\\$&').replace(/\/|\\(?![.*+?^${}()|[\]])/g, '[\\\\/]+');
  return text.replace(new RegExp(`(?<![\\w.-])${pattern}(?![\\w-])`, 'g'), name);
}

/** Every field is shown, since a skill in a catalog is found by its tags. */
function skillFilesOf(lesson: Lesson): SkillFile[] {
  return [...otherFiles(lesson), { path: SKILL_FILE, content: ownSkillFile(lesson) ?? renderInFull(lesson) }];
}
