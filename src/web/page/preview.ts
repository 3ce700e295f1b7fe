// The exact text, and every path that it goes to.

import type { CheckTrial } from '../../agents/checks/backtest.js';
import type { Output } from '../../agents/forms/form.js';
import type { InstallPreview } from '../../lessons/review/preview.js';
import type { Finding } from '../../lessons/review/risks.js';
import { plural } from '../../text/cut.js';
import type { Overview } from '../reading.js';
import { type Child, h } from './dom.js';
import { formatAgo } from './format.js';
import { renderDiff, renderFindings, renderText } from './text.js';
import { card, code, firstFew, icon, muted, notice, renderPath, withCode } from './widgets.js';

const MAX_NAMED_RISKS = 4;
const EXAMPLES_SHOWN = 3;

export function renderPreview(preview: InstallPreview, { home, forms }: Overview): Child {
  const { form, text, diff, outputs, removed, findings, notices, checks, problem } = preview;
  const [own, elsewhere] = [findings.filter(({ file }) => !file), findings.filter(({ file }) => file)];
  const unfiled = forms[form].hasFiles ? 'No file is written.' : 'No file. It stays in skillmine’s store.';
  const place = (path: string, note: Child): Child => h('li', '', icon('file'), renderPath(path, home), muted(note));
  const places = [
    outputs.map(({ path, kind, executable }) =>
      place(path, kind === 'entry' ? 'one entry in it' : executable && 'executable'),
    ),
    outputs.length === 0 && !problem && h('li', 'muted', unfiled),
    removed.map(({ path, kind }) => place(path, kind === 'entry' ? 'its entry is removed' : 'removed')),
  ];
  // A file may add lines after the text, as a command does for its arguments. Show it whole, and not the text twice.
  const main = outputs.find(({ content }) => content.startsWith(text))?.content ?? text;
  const others = new Map(outputs.filter(({ content }) => content !== main).map((output) => [output.content, output]));
  const lint = [renderLint(findings), elsewhere.length > 0 && renderFindings(elsewhere)];
  return [
    renderChecks(checks),
    notices.map((sentence) => notice('info', withCode(sentence))),
    diff &&
      h('div', { class: 'card', role: 'group', 'aria-label': 'Changes to the installed version' }, renderDiff(diff)),
    card(h('ul', 'places', places), lint, main && renderText(main, own)),
    [...others.values()].map((output) => renderOtherFile(output, elsewhere, home)),
  ];
}

function renderLint(findings: Finding[]): HTMLElement {
  if (findings.length === 0) return h('p', 'chips lint muted', icon('check'), 'The risk lint found nothing');
  const named = findings.map(({ label, file, line }) => `${label}, ${file ?? `line ${line}`}`);
  const list = named.slice(0, MAX_NAMED_RISKS).join('; ') + (named.length > MAX_NAMED_RISKS ? '; …' : '');
  return h('p', 'chips lint bad', icon('warning'), `${plural(findings.length, 'risk')} to acknowledge: ${list}`);
}

function renderOtherFile({ path, content, encoding }: Output, findings: Finding[], home: string): HTMLElement {
  const own = findings.filter(({ file }) => path.replaceAll('\\', '/').endsWith(`/${file}`));
  const body =
    encoding === 'base64' ? h('p', 'chips lint', 'A binary file, which cannot be shown.') : renderText(content, own);
  return h('details', { class: 'card', open: true }, h('summary', '', renderPath(path, home)), body);
}

/** A lesson's checks in plain words, with what each would have stopped in the person's own history. */
export function renderChecks(trials: CheckTrial[]): Child {
  return trials.map(({ words, summary, warning, examples }) => {
    const items = examples.map(({ command, time }) => h('li', 'figure', code(command), muted(formatAgo(time))));
    const past = firstFew(items, EXAMPLES_SHOWN, (some) =>
      h('ul', { 'aria-label': 'Examples from your history' }, some),
    );
    const said = [h('b', '', icon('shield'), ' ', withCode(words)), h('p', '', withCode(summary))];
    return h('div', 'card stack check', said, warning && notice('warn', withCode(warning)), past);
  });
}
