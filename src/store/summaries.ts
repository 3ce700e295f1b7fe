// PROJECT_SKILL.md and PROFILE.md. They follow lessons.jsonl as the index does, so `forget` reaches them too.

import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Lesson } from '../../state/generated/lesson.js';
import { digest } from '../core/digest.js';
import { isSystemError } from '../core/errors.js';
import type { Paths } from '../core/workspace.js';
import { lastPart } from '../read/project/paths.js';
import { excerpt } from '../text/cut.js';
import { replaceDurably } from './files.js';
import type { Store } from './store.js';

const PROJECTS_FOLDER = 'projects';
const MAX_LISTED = 200;
const LINE_CHARS = 400;
const SECTIONS = ['Preferences', 'Guardrails', 'Gotchas', 'Decisions', 'Facts and patterns', 'Procedures'] as const;
const IS_SUMMED_UP = `status = 'active' AND project = @project AND confidence NOT IN ('draft', 'deprecated')
  AND (@project != '' OR record ->> 'category' IN ('preference', 'guardrail'))`;

/** `project` is a project's id, or '' for the user's global preferences. */
export function summaryPath({ state }: Paths, project: string): string {
  if (project === '') return join(state, 'PROFILE.md');
  const folder = `${lastPart(project)
    .replace(/[^\w-]+/g, '-')
    .slice(0, 40)}-${digest(project).slice(0, 8)}`;
  return join(state, PROJECTS_FOLDER, folder, 'PROJECT_SKILL.md');
}

/** Null if there is nothing to sum up. */
export function renderSummary(store: Store, project: string): string | null {
  const from = `FROM lessons WHERE ${IS_SUMMED_UP}`;
  const lessons = store
    .records<Lesson>(`SELECT record ${from} ORDER BY seq DESC LIMIT ${MAX_LISTED}`, { project })
    .reverse();
  if (lessons.length === 0) return null;
  const sections = SECTIONS.flatMap((heading) => {
    const items = lessons.filter((lesson) => sectionOf(lesson) === heading).map(itemOf);
    return items.length > 0 ? [`## ${heading}`, items.join('\n')] : [];
  });
  const more = Number(store.value(`SELECT count(*) ${from}`, { project })) - lessons.length;
  return `${[
    project === '' ? '# Your preferences' : `# Lessons of ${excerpt(project, LINE_CHARS)}`,
    'skillmine writes this file anew whenever a lesson changes. "skillmine lessons show ID" gives one in full.',
    ...sections,
    ...(more > 0 ? [`And ${more} older: see "skillmine lessons".`] : []),
  ].join('\n\n')}\n`;
}

/** The caller holds the write lock. */
export function syncSummaries(store: Store): void {
  const stale = store.column('SELECT project FROM stale_summaries');
  try {
    for (const project of stale) writeSummary(summaryPath(store.paths, project), renderSummary(store, project));
    removeOrphans(store);
    store.db.exec('DELETE FROM stale_summaries');
  } catch (error) {
    // A summary that cannot be written must not hold up a decision. It stays stale, and the next change tries again.
    if (!isSystemError(error)) throw error;
  }
}

function writeSummary(path: string, text: string | null): void {
  if (text === null) rmSync(path, { force: true });
  else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) replaceDurably(path, text);
}

function removeOrphans(store: Store): void {
  const folder = join(store.paths.state, PROJECTS_FOLDER);
  if (!existsSync(folder)) return;
  const projects = store.column("SELECT DISTINCT project FROM lessons WHERE status = 'active'");
  const wanted = new Set(projects.map((project) => dirname(summaryPath(store.paths, project))));
  for (const path of readdirSync(folder).map((name) => join(folder, name)))
    if (!wanted.has(path)) rmSync(path, { recursive: true, force: true });
}

function sectionOf({ category, memory }: Lesson): (typeof SECTIONS)[number] {
  if (memory?.kind === 'gotcha') return 'Gotchas';
  if (memory?.kind === 'decision') return 'Decisions';
  if (category === 'preference') return 'Preferences';
  if (category === 'guardrail') return 'Guardrails';
  return category === 'domain' || memory?.kind === 'pattern' ? 'Facts and patterns' : 'Procedures';
}

/** A skill is loaded when it is needed, so its description will do. A rule or a memory is its body. */
function itemOf({ id, name, title, description, body, form, memory }: Lesson): string {
  const line = (text: string): string => excerpt(text.replace(/\s+/g, ' '), LINE_CHARS);
  const gist =
    form === 'skill' || form === 'command' ? description : `${body}${memory?.fix ? ` Fix: ${memory.fix}` : ''}`;
  return `- **${line(title || name)}** (${form} ${id}): ${line(gist)}`;
}
