// Text as it will be written: numbered, never rendered as Markdown, with its risks in place.
import type { Finding } from '../../lessons/review/risks.js';
import { h } from './dom.js';
import { chip } from './widgets.js';

/** Splits lines as the risk lint does, so that the line numbers agree. */
const LINE_BREAK = /\r\n|[\r\n]/;
const DIFF_KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };

export function renderText(text: string, findings: Finding[] = []): HTMLElement {
  const lines = text.replace(/\n$/, '').split(LINE_BREAK);
  const frontMatterEnd = lines[0] === '---' ? lines.indexOf('---', 1) : -1;
  const rows = lines.map((line, index) => {
    const risks = findings.filter((finding) => finding.line === index + 1);
    const kind = index <= frontMatterEnd ? 'front' : /^#+ /.test(line) ? 'heading' : '';
    const notes = risks.map(({ label, why }) => h('p', 'line-note', h('b', '', label), ` ${why}`));
    return h(
      'div',
      { class: `line ${risks.length > 0 ? 'risky' : kind}`, 'data-mark': index + 1 },
      h('code', '', line),
      notes,
    );
  });
  return h('div', 'text', rows);
}

/** Lines that start with +, - or a space. One that starts with @ marks a gap. */
export function renderDiff(diff: string): HTMLElement {
  const lines = diff.split('\n');
  const rows = lines.map((line) => {
    const mark = line.charAt(0);
    const attributes = { class: `line ${DIFF_KINDS[mark] ?? ''}`, 'data-mark': mark === '@' ? '⋯' : mark };
    return h('div', attributes, h('code', '', line.slice(1)));
  });
  return h('div', 'text', rows);
}

export function renderFinding({ label, file, line, text, why }: Finding): HTMLElement {
  const place = h('span', 'muted', `${file ? `${file}, ` : ''}line ${line}`);
  return h('li', '', h('div', 'chips', chip(label, 'bad'), place), h('code', '', text), h('p', '', why));
}
