import type { Form, Scope } from '../../../state/generated/lesson.js';
import { command } from './command.js';
import type { FormSpec } from './form.js';
import { memory } from './memory.js';
import { rule } from './rule.js';
import { skill } from './skill.js';

/** To add a form, name it in state/lesson.schema.json, and give it a file and a line here. */
export const FORMS: Record<Form, FormSpec> = { skill, rule, memory, command };

export const FORM_NAMES = Object.keys(FORMS) as Form[];

/** Where a lesson applies. `private` is `project` with nothing for git to show. */
export const SCOPES: readonly Scope[] = ['global', 'project', 'private'];
