// Lints an outside skill's front matter as an agent will parse it. YAML escapes and aliases can hide text.
import { isObject } from '../../core/json.js';
import { splitFrontMatter } from '../front-matter.js';
import { lintRisk, type RiskFinding } from './lint.js';

/** These keys make an agent run the skill's commands or servers, whatever the model decides. */
const ACTIVE_KEY = /^(?:hooks|mcp[-_]?servers)$/i;
const ACTIVE_WHY = 'Has the agent run commands by itself';
const ACTIVE_LINE = /^\s*["']?(hooks|mcp[-_]?servers)["']?\s*:/gim;

/** The findings that show only after parsing. `known` are those that the plain text gave. */
export function lintFrontMatter(text: string, known: RiskFinding[]): RiskFinding[] {
  const { fields, fault } = splitFrontMatter(text);
  // An agent's parser may be more forgiving than this one.
  const unparsed = fault ? [...text.matchAll(ACTIVE_LINE)].map(([, key = '']) => key) : [];
  const starts = text.split(/\r\n|[\r\n]/).map((line) => line.trimStart().replace(/^["']/, ''));
  const lineOf = (key: string): number => starts.findIndex((line) => line.startsWith(key)) + 1 || 1;
  const active = [...new Set([...Object.keys(fields), ...unparsed])]
    .filter((key) => ACTIVE_KEY.test(key))
    .map((key): RiskFinding => ({ label: 'agent-permissions', line: lineOf(key), text: `${key}:`, why: ACTIVE_WHY }));
  const decoded = Object.entries(fields).flatMap(([key, value]) =>
    lintRisk(`${key}: ${flatten(value)}`).map((finding) => ({ ...finding, line: lineOf(key) })),
  );
  return [...active, ...decoded.filter(({ label }) => !known.some((each) => each.label === label))];
}

/** `seen` stops the recursion, since a YAML alias can make a value contain itself. */
function flatten(value: unknown, seen: Set<unknown> = new Set()): string {
  if (!isObject(value) && !Array.isArray(value)) return String(value);
  if (seen.has(value)) return '';
  seen.add(value);
  return Object.values(value)
    .map((each) => flatten(each, seen))
    .join(' ');
}
