// A routine job that the user starts by name. The agent does not start it by itself.

import { join } from 'node:path';
import type { Lesson, SkillFile } from '../../state/generated/lesson.js';
import { head } from '../text/cut.js';
import type { FormSpec, Output, Places } from './form.js';
import { renderMemory } from './memory.js';
import { oneLine, paragraphs } from './render.js';
import { placeFolder, SKILL_FILE, withoutExpansions, yamlString } from './skill.js';

const MAX_DESCRIPTION_CHARS = 250;
/** Codex has no slash commands. It starts a skill on `$name`, and this keeps the model from choosing it. */
const CODEX_POLICY: SkillFile = {
  path: 'agents/openai.yaml',
  content: 'policy:\n  allow_implicit_invocation: false\n',
};

export const command: FormSpec = {
  label: 'Command',
  plural: 'Commands',
  key: 'c',
  meaning: 'Run when you type its name, or ask for it',
  render: (lesson) => renderCommand(lesson),
  exposed: (lesson) => [{ text: renderCommand(lesson, (value) => value) }],
  place: placeCommand,
  isFolder: false,
  recall: (lesson) =>
    `${renderMemory(lesson)}\n(This is how the user likes the job done. Their command for it is ${lesson.name}.)`,
  load: 'named',
};

function placeCommand(lesson: Lesson, places: Places): Output[] {
  return places.commandPlaces().flatMap(({ folder, format, agents }): Output[] => {
    if (format === 'skill') {
      const content = renderCommand(lesson).replace('\n', () => `\nname: ${yamlString(lesson.name)}\n`);
      return placeFolder(lesson.name, [CODEX_POLICY, { path: SKILL_FILE, content }], [{ folder, agents }]);
    }
    const content = format === 'toml' ? renderToml(lesson) : `${renderCommand(lesson)}\n$ARGUMENTS\n`;
    return [{ kind: 'file', agents, root: folder, path: join(folder, `${lesson.name}.${format}`), content }];
  });
}

function renderCommand(lesson: Lesson, quote: (value: string) => string = yamlString): string {
  return `---\ndescription: ${quote(summaryOf(lesson))}\ndisable-model-invocation: true\n---\n\n${stepsOf(lesson)}\n`;
}

/** JSON's strings are TOML's too. Gemini CLI would run !{…}, read @{…} and fill {{args}}. */
function renderToml(lesson: Lesson): string {
  const prompt = stepsOf(lesson).replace(/[!@{](?=\{)/g, '$& ');
  return `description = ${JSON.stringify(summaryOf(lesson))}\nprompt = ${JSON.stringify(prompt.toWellFormed())}\n`;
}

function summaryOf({ description, title, name }: Lesson): string {
  return head(oneLine(description) || oneLine(title) || name, MAX_DESCRIPTION_CHARS);
}

/** The user has started it, so its trigger is of no use. An @path would be replaced by that file's content. */
function stepsOf(lesson: Lesson): string {
  return withoutExpansions(paragraphs({ ...lesson, trigger: '' }, '#').join('\n\n')).replace(
    /(?<![\w`])@(?=[\w.~/])/g,
    '@ ',
  );
}
