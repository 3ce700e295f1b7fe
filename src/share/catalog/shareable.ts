import type { Lesson } from '../../../state/generated/lesson.js';
import type { Workspace } from '../../model/workspace.js';
import { createRedactor } from '../../redact/redact.js';

const ANY_HOME = /(?<![\w.:/-])(?:\/home|\/Users|[A-Za-z]:[\\/]+Users)[\\/]+[^\\/\s`'"<>$]+/g;

/** The lesson without secrets, and without the paths of this machine. */
export function shareable(lesson: Lesson, { host, config }: Workspace): Lesson {
  const redact = createRedactor({ ...config, redact_secrets: true });
  const project = lesson.project_path === host.home ? '' : lesson.project_path;
  const clean = (text: string): string =>
    replacePath(replacePath(redact(text), project, '<project>'), host.home, '~').replace(ANY_HOME, '~');
  const cleanAll = <T>(value: T): T =>
    value && JSON.parse(JSON.stringify(value), (_, inner) => (typeof inner === 'string' ? clean(inner) : inner));
  const { title, description, trigger, body, tags, memory, response_guard } = lesson;
  return {
    ...lesson,
    ...cleanAll({ title, description, trigger, body, tags, memory, response_guard }),
    files: lesson.files?.map((file) => (file.encoding === 'base64' ? file : { ...file, content: clean(file.content) })),
  };
}

function replacePath(text: string, path: string, name: string): string {
  if (path.length <= 1) return text;
  const pattern = path.replace(/[.*+?^${}()|[\]]/g, '\\$&').replace(/\/|\\(?![.*+?^${}()|[\]])/g, '[\\\\/]+');
  return text.replace(new RegExp(`(?<![\\w.-])${pattern}(?![\\w-])`, 'g'), name);
}
