// Form, scope and agents. What the person picks is kept by the item's id, and laid over what the item starts on.

import type { Form, Scope } from '../../../state/generated/lesson.js';
import type { InstallPreview } from '../../lessons/review/preview.js';
import { head } from '../../text/cut.js';
import { fill, h } from './dom.js';
import { agentTitle } from './format.js';
import type { Chosen, Page } from './page.js';
import { section, segmented } from './widgets.js';

const PROJECT_CHARS = 20;
const SCOPE_KEYS = { global: 'g', project: 'p', private: 'o' };
const REACH: Record<Scope, string> = {
  global: 'For you, in all your projects.',
  project: 'For this project. Git shows any file that it writes there.',
  private: 'For you, in this project, with nothing for git to show.',
};

export interface ChoicesOptions {
  title: string;
  /** The key under which the picks are kept. */
  key: string;
  /** The name of the project that it may be limited to. Empty if there is none. */
  project: string;
  /** Shown after the form's description while the starting form is selected. */
  note: string;
}

export interface Choices {
  element: HTMLElement;
  /** The choice, with the picks laid over `start`. */
  over(start: Chosen): Chosen;
  /** The default agents are known only from a preview. */
  follow(preview: InstallPreview): void;
}

export function createChoices({ overview, kept }: Page, options: ChoicesOptions, onChange: () => void): Choices {
  const { title, key, project, note } = options;
  const meaning = h('span');
  const reach = h('p', 'muted');
  const agents = h('div', { class: 'chips', role: 'group', 'aria-label': 'Agents' });
  const boxes = new Map<string, HTMLInputElement>();
  let startForm: Form | undefined;
  const change = (changes: Chosen): void => {
    kept.choices[key] = { ...kept.choices[key], ...changes };
    onChange();
  };
  const addBox = (name: string): void => {
    const box = h('input', { type: 'checkbox' });
    box.addEventListener('change', () =>
      change({ agents: [...boxes].flatMap(([each, { checked }]) => (checked ? each : [])) }),
    );
    boxes.set(name, box);
    agents.append(h('label', 'chips', box, agentTitle(overview, name)));
  };
  const ofForms = (field: 'label' | 'key'): Record<string, string> =>
    Object.fromEntries(Object.entries(overview.forms).map(([form, spec]) => [form, spec[field]]));
  const places = {
    global: 'Everywhere',
    ...(project && { project: `Only ${head(project, PROJECT_CHARS)}`, private: 'Only me, there' }),
  };
  const forms = segmented('Form', ofForms('label'), null, (form) => change({ form: form as Form }), ofForms('key'));
  const scopes = segmented('Scope', places, null, (scope) => change({ scope: scope as Scope }), SCOPE_KEYS);
  const element = section(title, meaning, h('div', 'chips choices', forms, scopes, reach, agents));
  return {
    element,
    over(start) {
      const chosen = { ...start, ...kept.choices[key] };
      startForm = start.form;
      for (const radio of element.querySelectorAll<HTMLInputElement>('[type=radio]'))
        radio.checked = radio.value === chosen.form || radio.value === chosen.scope;
      return chosen;
    },
    follow({ form, scope, agents: targets }) {
      fill(meaning, overview.forms[form].meaning, form === startForm && note);
      fill(reach, REACH[scope]);
      agents.hidden = !overview.forms[form].hasFiles;
      const ticked = kept.choices[key]?.agents ?? targets;
      const found = overview.agents.filter((agent) => agent.found).map((agent) => agent.name);
      for (const name of [...found, ...ticked]) if (!boxes.has(name)) addBox(name);
      for (const [name, box] of boxes) box.checked = ticked.includes(name);
    },
  };
}
