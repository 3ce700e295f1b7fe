import { CONTEXT_TAG } from '../core/hook.js';

const OPEN = `<${CONTEXT_TAG}>`;
const CLOSE = `</${CONTEXT_TAG}>`;

export function wrapContext(text: string): string {
  return `${OPEN}\n${defuse(text)}\n${CLOSE}`;
}

/** Keeps a lesson from closing the tag that it stands in, or the one that Claude Code puts around that. */
export function defuse(text: string): string {
  return text.replace(/<(?=[\s/]{0,16}(?:skillmine-context|system-reminder))/gi, '&lt;');
}

/** Removes skillmine's own text from a prompt: some agents send a guard's reason back as one. */
export function withoutContext(prompt: string): string {
  const [first = '', ...others] = prompt.split(OPEN);
  return (
    first +
    others.map((part) => (part.includes(CLOSE) ? part.slice(part.indexOf(CLOSE) + CLOSE.length) : part)).join('')
  );
}
