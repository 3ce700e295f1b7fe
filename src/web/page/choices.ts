// Form, scope and agents. What the person picks is kept by the item's id, and laid over what the item starts on.

import type { Form, Scope } from '../../../state/generated/lesson.js';
import type { InstallPreview } from '../../lessons/review/preview.js';
import { head } from '../../text/cut.js';
import { fill, h } from './dom.js';
import type { Chosen } from './kept.js';
import type { Page } from './page.js';
import { agentTitle } from './preview.js';
import { section, segmented, showChosen } from './widgets.js';

const PROJECT_CHARS = 20;
const REACH: Record<Scope, string> = {
  global: 'For you, in all your projects.',
  project: 'For this project. Git shows any file that it writes there.',
  private: 'For you, in this project, with nothing for git to show.',
};

interface ChoicesOptions {
  title: string;
  /** The key under which the picks are kept. */
  key: string;
  /** The name of the project that it may be limited to. Empty if there is none. */
  project: string;
  /** Shown after the form's description while the starting form is selected. */
  note: string;
  onChange(): void;
}

export interface Choices {
  element: HTMLElement;
  /** The choice, with the picks laid over `start`. */
  over(start: Chosen): Chosen;
  /** The default agents are known only from a preview. */
  follow(preview: InstallPreview): void;
}

export function createChoices(
  { overview, kept }: Page,
  { title, key, project, note, onChange }: ChoicesOptions,
): Choices {
  const meaning = h('span');
  const reach = h('p', 'muted reach');
  const agents = h('div', { class: 'agents', role: 'group', 'aria-label': 'Agents' });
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
    agents.append(h('label', '', box, agentTitle(overview, name)));
  };
  const formOptions = Object.entries(overview.forms).map(([form, { label, key }]): [Form, string, string] => [
    form as Form,
    label,
    key,
  ]);
  const scopeOptions: [Scope, string, string][] = [['global', 'Everywhere', 'g']];
  if (project)
    scopeOptions.push(['project', `Only ${head(project, PROJECT_CHARS)}`, 'p'], ['private', 'Only me, there', 'o']);
  const forms = segmented('Form', formOptions, null, (form) => change({ form }));
  const scopes = segmented('Scope', scopeOptions, null, (scope) => change({ scope }));
  return {
    element: section(title, meaning, h('div', 'choices', forms, scopes, reach, agents)),
    over(start) {
      const chosen = { ...start, ...kept.choices[key] };
      startForm = start.form;
      showChosen(forms, chosen.form);
      showChosen(scopes, chosen.scope);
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
