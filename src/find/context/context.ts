// What kind of work a task was. Where the signs are weak there is no tag: a wrong one misleads, a missing one does not.

import { largestGroups } from '../../core/group.js';
import type { Step, Task } from '../../core/moment.js';
import { withoutChatter } from '../../text/clauses.js';
import { readCommands } from '../../text/shell/command.js';
import { termsOf } from '../../text/terms.js';

type Work = Pick<Task, 'request' | 'files' | 'steps'>;
type Intent = 'debug' | 'implement' | 'refactor' | 'test' | 'explore' | 'document';

/** A request says what it is for at its start. Pasted logs and plans come later, and mention everything. */
const OPENING_CHARS = 160;
const MAX_AREAS = 2;
const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|spec|e2e)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]*$/;
const DOC_FILE = /\.(?:mdx?|rst|adoc)$/i;
/** Markdown that instructs an agent is its program, and a plan is its scratch paper. */
const NOT_DOCS = /(?:^|\/)(?:skills|commands|agents|prompts|plans)\/|SKILL\.md$/;
const WORKTREE = /^\.(?:claude\/)?worktrees\/[^/]+\//;
const OUTSIDE = /^(?:[/~]|\.\.|[a-z]:)/i;
/** Folders that say how a project is laid out, and not what part of it this is. */
const CONTAINER = /^(?:src|source|lib|app|apps|pkg|packages|internal|cmd|crates|main|java|kotlin|com|org|modules)$/;
const ASKS = {
  debug:
    /^(?:fix|debug|diagnose|troubleshoot)\b|\b(?:is|are|still|keeps?) (?:failing|broken|crashing)\b|\b(?:doesn't|does not|isn't|not) work(?:ing)?\b|\b(?:a|the|this) (?:bug|crash|regression)\b/,
  refactor: /^(?:refactor|rename|extract|simplify|restructure|deduplicate|consolidate)\b/,
  implement: /^(?:implement|add|create|build|support|introduce)\b/,
  explore:
    /^(?:explain|explore|describe|summari[sz]e|analy[sz]e|review|investigate|(?:how|where) (?:does|do|is|are)|what (?:does|is|are))\b/,
};

/** Tags such as "intent:debug" and "area:billing". `domains` are those of the project's `mental` model. */
export function contextOf(task: Work, domains: string[]): string[] {
  const files = task.files
    .map((file) => file.replaceAll('\\', '/').replace(WORKTREE, ''))
    .filter((file) => !OUTSIDE.test(file));
  const intent = intentOf(task, files);
  const tags = {
    intent: intent ? [intent] : [],
    domain: domainsOf(files, domains),
    area: areasOf(files),
    shape: shapesOf(task.steps, intent),
    design: [...new Set(task.steps.flatMap((step) => step.designs ?? []))],
  };
  return Object.entries(tags).flatMap(([kind, names]) => names.map((name) => `${kind}:${name}`));
}

/** The words must agree with what was done. */
function intentOf({ request, files: all }: Work, files: string[]): Intent | null {
  const opening = withoutChatter(request.slice(0, OPENING_CHARS)).toLowerCase();
  if (all.length === 0) return ASKS.explore.test(opening) ? 'explore' : null;
  if (files.length === 0) return null;
  if (files.every((file) => DOC_FILE.test(file))) return files.some((file) => NOT_DOCS.test(file)) ? null : 'document';
  const asked = (['debug', 'refactor', 'implement'] as const).find((intent) => ASKS[intent].test(opening)) ?? null;
  const onlyTests = all.every((file) => TEST_FILE.test(file));
  return onlyTests && (asked === null || asked === 'implement') ? 'test' : asked;
}

function areasOf(files: string[]): string[] {
  const folders = files.map((file) => file.split('/').slice(0, -1));
  const areas = folders.flatMap((path) => path.find((folder) => !CONTAINER.test(folder))?.replace(/^\./, '') ?? []);
  return [...new Set(largestGroups(areas, String).flat())].slice(0, MAX_AREAS);
}

/** By whole words, so that "Order" is not found in "recorder.ts". */
function domainsOf(files: string[], domains: string[]): string[] {
  const words = (text: string): string => ` ${termsOf(text.replace(/([a-z])([A-Z])/g, '$1 $2')).join(' ')} `;
  const paths = domains.length > 0 ? files.map(words) : [];
  return domains
    .filter((name) => words(name).trim() && paths.some((path) => path.includes(words(name))))
    .map((name) => name.toLowerCase().replace(/\s+/g, '-'));
}

function shapesOf(steps: Step[], intent: Intent | null): string[] {
  if (!steps.some((step) => step.kind === 'edit')) return [];
  const story = steps.map(letterOf).join('');
  if (/^[pf]*t[tp]*f[tf]*e.*p$/.test(story)) return ['test-first'];
  if (intent === 'debug' && /^p*f.*e.*p$/.test(story)) return ['systematic-debugging'];
  return intent === 'refactor' && /^p+t?e.*p$/.test(story) ? ['safe-refactor'] : [];
}

/** t: tests edited. e: other files edited. p and f: tests passed or failed. */
function letterOf({ kind, text, error }: Step): string {
  if (kind === 'edit') return text.split(', ').every((file) => TEST_FILE.test(file)) ? 't' : 'e';
  const tests = readCommands(text).some(
    ({ kind, name }) => kind === 'check' && /test|spec|jest|mocha/.test(name.join()),
  );
  return tests ? (error === undefined ? 'p' : 'f') : '';
}
