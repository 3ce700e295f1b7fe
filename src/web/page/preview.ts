// The exact text, and every path that it goes to.

import type { Output } from '../../agents/forms/form.js';
import type { InstallPreview, Removal } from '../../lessons/review/preview.js';
import type { Finding } from '../../lessons/review/risks.js';
import { plural } from '../../text/cut.js';
import type { Overview } from '../reading.js';
import { renderChecks } from './checks.js';
import { type Child, h } from './dom.js';
import { shortenPath } from './format.js';
import { renderDiff, renderFinding, renderText } from './text.js';
import { icon, notice, withCode } from './widgets.js';

const MAX_NAMED_RISKS = 4;

export function renderPreview(
  { form, text, diff, outputs, removed, findings, notices, checks, problem }: InstallPreview,
  { home, forms }: Overview,
): Child {
  const [own, elsewhere] = [findings.filter(({ file }) => !file), findings.filter(({ file }) => file)];
  const unfiled = forms[form].hasFiles ? 'No file is written.' : 'No file. It stays in skillmine’s store.';
  const places =
    outputs.length > 0 ? outputs.map((output) => renderPlace(output, home)) : !problem && h('li', 'muted', unfiled);
  // A file may add lines after the text, as a command does for its arguments. Show it whole, and not the text twice.
  const main = outputs.find(({ content }) => content.startsWith(text))?.content ?? text;
  const others = new Map(outputs.filter(({ content }) => content !== main).map((output) => [output.content, output]));
  return [
    renderChecks(checks),
    notices.map((sentence) => notice('info', withCode(sentence))),
    diff &&
      h('div', { class: 'card', role: 'group', 'aria-label': 'Changes to the installed version' }, renderDiff(diff)),
    h(
      'div',
      'card',
      h(
        'ul',
        'places',
        places,
        removed.map((removal) => renderRemoval(removal, home)),
      ),
      renderLint(findings),
      elsewhere.length > 0 && h('ul', 'findings', elsewhere.map(renderFinding)),
      main && renderText(main, own),
    ),
    [...others.values()].map((output) => renderOtherFile(output, elsewhere, home)),
  ];
}

export function agentTitle({ agents }: Overview, name: string): string {
  return agents.find((agent) => agent.name === name)?.title ?? name;
}

function renderLint(findings: Finding[]): HTMLElement {
  if (findings.length === 0) return h('p', 'lint good', icon('check'), 'The risk lint found nothing');
  const named = findings.map(({ label, file, line }) => `${label}, ${file ?? `line ${line}`}`);
  const list = named.slice(0, MAX_NAMED_RISKS).join('; ') + (named.length > MAX_NAMED_RISKS ? '; …' : '');
  return h('p', 'lint bad', icon('warning'), `${plural(findings.length, 'risk')} to acknowledge: ${list}`);
}

function renderPlace({ path, kind, executable }: Output, home: string): HTMLElement {
  const note = kind === 'entry' ? 'one entry in it' : executable ? 'executable' : '';
  return h('li', '', icon('file'), h('code', '', shortenPath(path, home)), h('span', 'muted', note));
}

function renderRemoval({ path, kind }: Removal, home: string): HTMLElement {
  const note = kind === 'entry' ? 'its entry is removed' : 'removed';
  return h('li', '', icon('file'), h('code', '', shortenPath(path, home)), h('span', 'muted', note));
}

function renderOtherFile({ path, content, encoding }: Output, findings: Finding[], home: string): HTMLElement {
  const own = findings.filter(({ file }) => path.replaceAll('\\', '/').endsWith(`/${file}`));
  const body =
    encoding === 'base64' ? h('p', 'lint', 'A binary file, which cannot be shown.') : renderText(content, own);
  return h('details', { class: 'card', open: true }, h('summary', '', h('code', '', shortenPath(path, home))), body);
}
