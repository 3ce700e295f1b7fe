// A routine job that the user starts by name. The agent does not start it by itself.

import { join, relative } from 'node:path';
import type { Lesson, SkillFile } from '../../../state/generated/lesson.js';
import {
  essentials,
  quoteImports,
  skillDescription,
  withoutExpansions,
  yamlName,
  yamlString,
} from '../../text/render.js';
import type { CommandFolder, FormSpec, Output, Places } from './form.js';
import { renderMemory } from './memory.js';
import { escapeArguments, placeFolder, SKILL_FILE } from './skill.js';

const MAX_DESCRIPTION_CHARS = 250;
const ARGUMENTS = '$ARGUMENTS';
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
  render: (lesson) => renderCommand(lesson, stepsOf(lesson)),
  exposed: (lesson) => [{ text: renderCommand(lesson, stepsOf(lesson), (value) => value) }],
  place: (lesson: Lesson, places: Places) => places.commandPlaces().flatMap((place) => placeCommand(lesson, place)),
  isFolder: false,
  recall: (lesson) =>
    `${inWords(renderMemory(lesson))}\n(This is how the user likes the job done. Their command for it is ${lesson.name}.)`,
  load: 'named',
};

function placeCommand(lesson: Lesson, place: CommandFolder): Output[] {
  const { folder, format, agents } = place;
  const steps = place.takesArguments || format === 'toml' ? stepsOf(lesson) : inWords(stepsOf(lesson));
  const fileOf = (extension: string, content: string): Output => {
    return { kind: 'file', agents, root: folder, path: join(folder, `${lesson.name}.${extension}`), content };
  };
  const isMangled = place.expands?.test(steps) === true;
  if (format === 'skill' || (isMangled && !place.attaches)) {
    const content = renderCommand(lesson, steps).replace('\n', () => `\nname: ${yamlName(lesson.name)}\n`);
    const files = [...(format === 'skill' ? [CODEX_POLICY] : []), { path: SKILL_FILE, content }];
    return placeFolder(lesson.name, files, { folder: format === 'skill' ? folder : place.skills, agents });
  }
  if (format === 'toml') return [fileOf('toml', renderToml(lesson, steps))];

  const attached = isMangled ? [fileOf('txt', `${inWords(steps)}\n`)] : [];
  const inline = place.escapesArguments ? escapeArguments(steps) : steps;
  const text = attached[0] ? `Follow the steps in @${wayTo(lesson, attached[0].path)}` : inline;
  const whole = place.takesArguments && !text.includes(ARGUMENTS) ? `${text}\n\n${ARGUMENTS}` : text;
  return [...attached, fileOf('md', renderCommand(lesson, whole, yamlString, place.frontMatter))];
}

function renderCommand(
  lesson: Lesson,
  steps: string,
  quote: (value: string) => string = yamlString,
  hiding = 'disable-model-invocation: true',
): string {
  return `---\ndescription: ${quote(skillDescription(lesson, MAX_DESCRIPTION_CHARS))}\n${hiding}\n---\n\n${steps}\n`;
}

/** JSON's strings are TOML's too. */
function renderToml(lesson: Lesson, steps: string): string {
  const prompt = steps.replaceAll(ARGUMENTS, '{{args}}').toWellFormed();
  return `description = ${JSON.stringify(skillDescription(lesson, MAX_DESCRIPTION_CHARS))}\nprompt = ${JSON.stringify(prompt)}\n`;
}

/** For text in which the agent fills in nothing. The user's own words stay in their prompt. */
function inWords(text: string): string {
  return text.replaceAll(ARGUMENTS, '<what the user asks for>');
}

/** The trigger is left out, since the user starts a command by name. */
function stepsOf(lesson: Lesson): string {
  return quoteImports(withoutExpansions(essentials({ ...lesson, trigger: '' }, '#').join('\n\n')));
}

/** Relative for a project's command, which is committed and must work in every clone. */
function wayTo({ scope, project_path: project }: Lesson, path: string): string {
  return (scope === 'global' ? path : relative(project, path)).replaceAll('\\', '/');
}
