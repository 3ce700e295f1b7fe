// Form, scope and agents, starting from what suits the candidate.

import type { Form, Scope } from '../../../state/generated/lesson.js';
import type { InstallPreview } from '../../review/install-types.js';
import { head } from '../../text/cut.js';
import type { CandidateDetail, Overview } from '../reading.js';
import { fill, h } from './dom.js';
import { folderName } from './format.js';
import { agentTitle } from './preview.js';
import { section, segmented } from './widgets.js';

const PROJECT_CHARS = 24;

export interface Choices {
  element: HTMLElement;
  chosen: { form: Form; scope: Scope; agents?: string[] };
  /** The default agents are known only from a preview. */
  follow(preview: InstallPreview): void;
}

export function createChoices(
  { suggested, source }: CandidateDetail,
  overview: Overview,
  onChange: () => void,
): Choices {
  const chosen: Choices['chosen'] = { ...suggested };
  const meaning = h('span');
  const agents = h('div', { class: 'agents', role: 'group', 'aria-label': 'Agents' });
  const boxes = new Map<string, HTMLInputElement>();
  const change = (changes: Partial<typeof chosen>): void => {
    Object.assign(chosen, changes);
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
  const forms = Object.entries(overview.forms).map(([form, { label, key }]): [Form, string, string] => [
    form as Form,
    label,
    key,
  ]);
  const scopes: [Scope, string, string][] = [['global', 'Everywhere', 'g']];
  if (source.project) scopes.push(['project', `Only ${head(folderName(source.project), PROJECT_CHARS)}`, 'p']);
  const controls = [
    segmented('Form', forms, chosen.form, (form) => change({ form })),
    segmented('Scope', scopes, chosen.scope, (scope) => change({ scope })),
    agents,
  ];
  return {
    chosen,
    element: section('Install as', meaning, h('div', 'choices', controls)),
    follow({ form, agents: targets }) {
      fill(meaning, overview.forms[form].meaning, form === suggested.form && ' · suggested');
      agents.hidden = !overview.forms[form].hasFiles;
      const found = overview.agents.filter((agent) => agent.found).map((agent) => agent.name);
      for (const name of [...found, ...targets]) if (!boxes.has(name)) addBox(name);
      if (!chosen.agents) for (const [name, box] of boxes) box.checked = targets.includes(name);
    },
  };
}
