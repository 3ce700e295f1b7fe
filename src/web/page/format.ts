import type { Scope } from '../../../state/generated/lesson.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../core/time.js';
import type { Overview } from '../reading.js';

/** Times older than this are shown as a date. */
const MAX_AGO_MS = 30 * DAY_MS;
const UNITS = [
  ['day', DAY_MS],
  ['hour', HOUR_MS],
  ['minute', MINUTE_MS],
] as const;

export function formatAgo(time: string | null | undefined): string {
  const offset = Date.parse(time ?? '') - Date.now();
  if (Number.isNaN(offset)) return '';
  if (Math.abs(offset) > MAX_AGO_MS)
    return `on ${new Date(time ?? '').toLocaleDateString('en', { dateStyle: 'medium' })}`;
  const [unit, size] = UNITS.find(([, each]) => Math.abs(offset) >= each) ?? [];
  return unit && size ? new Intl.RelativeTimeFormat('en').format(Math.trunc(offset / size), unit) : 'just now';
}

export function formatDay(time: number | string): string {
  return new Date(time).toLocaleDateString('en', { month: 'short', day: 'numeric' });
}

export function formatCount(count: number): string {
  return count.toLocaleString('en', count >= 10_000 ? { notation: 'compact' } : {});
}

export function formatUsd(usd: number): string {
  return usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`;
}

export function shortenPath(path: string, home: string): string {
  return path.startsWith(home) && /^[/\\]/.test(path.slice(home.length)) ? `~${path.slice(home.length)}` : path;
}

/** A subfolder or a worktree goes by the name of the project that it belongs to. */
export function projectName(folder: string, { projects }: Overview): string {
  return (
    projects.find(({ folders }) => folders.includes(folder))?.name ?? folder.split(/[/\\]/).findLast(Boolean) ?? ''
  );
}

export function describeScope(scope: Scope, project: string): string {
  return scope === 'global' ? 'everywhere' : `in ${project}${scope === 'private' ? ', only for you' : ''}`;
}

export function joinFacts(...facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(' · ');
}

export function agentTitle({ agents }: Overview, name: string): string {
  return agents.find((agent) => agent.name === name)?.title ?? name;
}
