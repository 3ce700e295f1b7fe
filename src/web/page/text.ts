// Text as it will be written: numbered, never rendered as Markdown, with its risks in place.
import type { Finding } from '../../lessons/review/risks.js';
import { h } from './dom.js';
import { chip, code, muted } from './widgets.js';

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
    return h('div', { class: `line ${risks.length > 0 ? 'risky' : kind}`, 'data-mark': index + 1 }, code(line), notes);
  });
  return h('div', 'text', rows);
}

/** Lines that start with +, - or a space. One that starts with @ marks a gap. */
export function renderDiff(diff: string): HTMLElement {
  const rows = diff.split('\n').map((line) => {
    const mark = line.charAt(0);
    const attributes = { class: `line ${DIFF_KINDS[mark] ?? ''}`, 'data-mark': mark === '@' ? '⋯' : mark };
    return h('div', attributes, code(line.slice(1)));
  });
  return h('div', 'text', rows);
}

export function renderFindings(findings: Finding[]): HTMLElement {
  const items = findings.map(({ label, file, line, text, why }) => {
    const place = h('div', 'chips', chip(label, 'bad'), muted(file && `${file}, `, `line ${line}`));
    return h('li', '', place, code(text), h('p', '', why));
  });
  return h('ul', 'stack findings', items);
}
