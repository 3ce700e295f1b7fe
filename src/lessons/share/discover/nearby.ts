// What the user has already, or has waiting, that fits a search.

import { dirname } from 'node:path';
import { listSkills } from '../../../agents/instructions/skills.js';
import { uniqueBy } from '../../../core/group.js';
import { asString } from '../../../core/json.js';
import { readText } from '../../../core/system/files.js';
import type { Workspace } from '../../../core/workspace.js';
import { projectAt } from '../../../read/project/known.js';
import { findRepository } from '../../../read/project/repository.js';
import { listCandidates } from '../../../store/candidates.js';
import { listLessons } from '../../../store/lessons.js';
import type { Store } from '../../../store/store.js';
import { plural } from '../../../text/cut.js';
import { splitFrontMatter } from '../../../text/front-matter.js';
import { type Match, relevanceOf } from './match.js';
import { listInstalledSkills } from './standing.js';

const TIER_OF = { graduated: 'local', proven: 'proven', unproven: 'outside' } as const;

type Described = { name: string; description: string; title?: string; tags?: string[] };

interface Nearby {
  matches: Match[];
  /** The outside skills that are installed or queued, whether they fit or not. */
  fetched: { url: string; key: string; match: Match }[];
}

export function searchNearby(store: Store, workspace: Workspace, queries: string[], cwd: string): Nearby {
  const rate = ({ name, description, title, tags = [] }: Described): Omit<Match, 'tier' | 'note'> => ({
    name,
    description,
    relevance: relevanceOf(queries, name, [title, description, ...tags].join('\n')),
  });
  const standings = new Map(listInstalledSkills(store, workspace).map((skill) => [skill.id, skill]));
  const lessons = [projectAt(workspace, cwd), ''].flatMap((project) =>
    listLessons(store, { status: 'active', project }),
  );
  const installed = lessons.map((lesson): Match => {
    const { id, form } = lesson;
    const outside = standings.get(id);
    if (!outside) return { tier: 'local', id, note: `installed as a ${form}`, ...rate(lesson) };
    const note = `installed, ${outside.standing}: ${outside.successes} of ${plural(outside.uses, 'task')} went well`;
    return { tier: TIER_OF[outside.standing], id, note, ...rate(lesson) };
  });
  const pending = listCandidates(store, 'pending').filter(({ kind }) => kind !== 'proposal');
  const waiting = pending.map((candidate): Match => {
    const [id, community] = [candidate.id, candidate.kind === 'outside'];
    const note = community ? 'waiting for review' : 'mined from your sessions, waiting for review';
    return { tier: community ? 'outside' : 'hinted', id, note, ...rate(candidate) };
  });
  const own = skillsOnDisk(workspace, cwd)
    .filter(({ name }) => !lessons.some((lesson) => lesson.name === name))
    .map((skill): Match => ({ tier: 'local', note: `in ${skill.folder}`, ...rate(skill) }));

  const all = [...installed, ...waiting, ...own];
  const fetched = [...listCandidates(store, 'installed'), ...pending]
    .filter((each) => each.kind === 'outside')
    .flatMap(({ id, key, community }) => {
      const match = all.find((each) => each.id === id);
      return match ? [{ url: community.url, key, match }] : [];
    });
  return { matches: all.filter(({ relevance }) => relevance > 0), fetched };
}

function skillsOnDisk(workspace: Workspace, cwd: string): (Described & { folder: string })[] {
  const found = [null, findRepository(cwd)?.root ?? cwd].flatMap((project) => listSkills(workspace, project));
  const skills = found.flatMap(({ name, path }) => {
    // What cannot be read, no agent can load.
    const text = readText(path);
    if (!text) return [];
    return { name, folder: dirname(dirname(path)), description: asString(splitFrontMatter(text).fields.description) };
  });
  return uniqueBy(skills.reverse(), ({ name }) => name);
}
