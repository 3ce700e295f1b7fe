// Queues what is new or changed in a catalog. Nothing is installed here.

import type { Shared } from '../../../../state/generated/candidate.js';
import type { SharedProject } from '../../../../state/generated/catalog.js';
import type { Form, Lesson, Scope } from '../../../../state/generated/lesson.js';
import type { Outside } from '../../../core/candidate.js';
import { digest } from '../../../core/digest.js';
import type { Workspace } from '../../../core/workspace.js';
import { exclusionsOf } from '../../../read/project/known.js';
import { listCandidates, saveCandidates } from '../../../store/candidates.js';
import { getLesson } from '../../../store/lessons.js';
import type { Store } from '../../../store/store.js';
import { lessonFor } from '../../review/install.js';
import { isEditedHere, lessonIdOf, outsideCandidate, sharedOf } from '../../review/outside.js';
import { findRisks, labelsOf } from '../../review/risks.js';
import { usualPlace } from '../../review/suggest.js';
import type { Address } from '../discover/address.js';
import type { FetchLimits } from '../discover/repository.js';
import { type LocalProject, listLocalProjects, matchProject } from './project.js';
import { fetchCatalog, type SharedLesson } from './read.js';

export interface QueuedCatalog {
  ok: true;
  action: 'import';
  url: string;
  /** Empty for a folder. */
  commit: string;
  /** All of the catalog that now waits for review. */
  queued: Queued[];
  /** The names of those that are installed as they stand. */
  unchanged: string[];
  skipped: { name: string; reason: string }[];
  /** Installed from this catalog, and no longer in it. They stay until the user archives them. */
  withdrawn: { id: string; name: string }[];
}

interface Queued {
  id: string;
  name: string;
  form: Form;
  scope: Scope;
  /** The project's name, and its folder here. With no folder, the install needs `--project`. */
  project: { name: string; folder: string | null } | null;
  /** The id of the installed lesson that it would change. */
  updates: string | null;
  /** It would replace an edit that the user made to that lesson. */
  replaces_edit: boolean;
  risk: string[];
}

interface Arrival extends SharedLesson {
  url: string;
  commit: string;
  /** A digest of all that is shared of it. */
  content: string;
  project: LocalProject | undefined;
}

export async function queueCatalog(
  store: Store,
  workspace: Workspace,
  address: Address,
  { cwd, ...limits }: FetchLimits & { cwd: string },
): Promise<QueuedCatalog> {
  const { commit, lessons, refused } = await fetchCatalog(workspace.host, address, limits);
  const url = address.shown;
  const local = lessons.some(({ entry }) => entry.project) ? await listLocalProjects(workspace, cwd) : [];
  const skipped = refused.map(({ name, reason }) => ({ name, reason }));
  const [queued, unchanged]: [Queued[], string[]] = [[], []];
  return store.write(() => {
    const known = listCandidates(store)
      .filter((each): each is Outside => sharedOf(each) !== undefined)
      .sort((a, b) => a.created.localeCompare(b.created));
    const current = new Set<string>();
    for (const lesson of lessons) {
      const { id, name, form, scope, project: shared } = lesson.entry;
      const content = digest(JSON.stringify([lesson.text, lesson.memory, lesson.files, form, scope, shared]));
      const arrival = { ...lesson, url, commit, content, project: shared && matchProject(shared, local) };
      // Two catalogs may share an id, and one may have two addresses, so match the id and either address or name.
      const versions = known.filter(
        (each) => sharedOf(each)?.id === id && (each.community.url === url || each.key === name),
      );
      const outcome = receive(store, workspace, arrival, versions);
      if (outcome === 'unchanged') unchanged.push(name);
      else if ('reason' in outcome) skipped.push({ name, ...outcome });
      else {
        current.add(outcome.id);
        queued.push(describe(store, outcome, shared));
      }
      retire(store, versions, current);
    }
    const listed = new Set([...lessons.map(({ entry }) => entry.id), ...refused.map(({ id }) => id)]);
    const gone = known.filter((each) => each.community.url === url && !listed.has(sharedOf(each)?.id ?? ''));
    retire(store, gone, current);
    const left = [...new Set(gone.map(lessonIdOf))].flatMap((id) => getLesson(store, id) ?? []);
    const withdrawn = left.filter(({ status }) => status === 'active').map(({ id, name }) => ({ id, name }));
    return { ok: true, action: 'import', url, commit, queued, unchanged, skipped, withdrawn };
  });
}

/** `versions` are the candidates that it gave before, oldest first. */
function receive(
  store: Store,
  workspace: Workspace,
  arrival: Arrival,
  versions: Outside[],
): Outside | 'unchanged' | { reason: string } {
  const { entry, project, content } = arrival;
  if (project?.path && exclusionsOf(workspace).covers(project.path)) return { reason: 'Its project is excluded.' };
  const taken = versions.findLast(({ status }) => status === 'installed');
  const own = getLesson(store, entry.id);
  const isOwn = own?.name === entry.name;
  if (taken?.community.content === content || (isOwn && arrival.isAsExported)) return 'unchanged';
  const same = versions.findLast((each) => each.community.content === content && each.status !== 'installed');
  if (same?.status === 'rejected') return { reason: 'You have rejected it.' };

  const installed = isOwn ? own : taken && getLesson(store, lessonIdOf(taken));
  const fresh = versionOf(
    arrival,
    workspace.host.now(),
    installed?.status === 'deleted' ? undefined : installed,
    taken,
  );
  const risk = labelsOf(findRisks(lessonFor(store, workspace, fresh, {})));
  // One that is waiting keeps the reviewer's edits. Its project may have been cloned since.
  const waiting = versions.find(({ id }) => id === fresh.id);
  const candidate: Outside = waiting
    ? { ...waiting, status: 'pending', source: project ? fresh.source : waiting.source }
    : { ...fresh, community: { ...fresh.community, risk } };
  if (JSON.stringify(candidate) !== JSON.stringify(waiting)) saveCandidates(store, [candidate]);
  return candidate;
}

function versionOf(arrival: Arrival, now: number, installed: Lesson | undefined, taken: Outside | undefined): Outside {
  const { entry, text, memory, files, project, url, commit, path, content } = arrival;
  const { form = 'skill', scope = 'global', category = 'technique' } = entry;
  const breadth = scope === 'global' ? 'global' : 'project';
  // Where the user has chosen another form or scope, that stands until the catalog changes its own.
  const keepsForm = installed && (taken?.form ?? form) === form;
  const keepsScope = installed && (taken?.scope ?? breadth) === breadth;
  const place = keepsScope
    ? { project: installed.project_path, project_id: installed.project_id }
    : { project: project?.path ?? '', project_id: project?.id ?? entry.project?.remote ?? '' };
  const shared: Shared = {
    id: entry.id,
    form: keepsForm ? installed.form : form,
    scope: keepsScope ? installed.scope : breadth === 'global' ? breadth : 'private',
    ...(installed && { updates: installed.id }),
  };
  const id = digest('catalog', entry.id, content, taken?.id ?? '').slice(0, 12);
  const source = { ...place, session_id: '', segment: '', backend: 'catalog' };
  const details = { id, said: installed?.said, memory, category, form, scope: breadth, source } as const;
  return outsideCandidate(text, { url, commit, path, content, files, shared }, details, now);
}

/** Takes versions that the catalog has dropped or replaced out of the queue. */
function retire(store: Store, candidates: Outside[], current: Set<string>): void {
  const stale = candidates.filter(({ id, status }) => status === 'pending' && !current.has(id));
  const retired = stale.map((each): Outside => ({ ...each, status: 'scratch' }));
  saveCandidates(store, retired);
}

function describe(store: Store, candidate: Outside, project: SharedProject | undefined): Queued {
  const { id, name, source, community } = candidate;
  const { form, scope } = usualPlace(candidate);
  const installed = getLesson(store, community.shared?.updates ?? '');
  const place = project && scope !== 'global' ? { name: project.name, folder: source.project || null } : null;
  return {
    id,
    name,
    form,
    scope,
    project: place,
    updates: installed?.id ?? null,
    replaces_edit: !!installed && isEditedHere(store, installed),
    risk: community.risk,
  };
}
