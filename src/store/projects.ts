// projects.jsonl, and the folders that sessions worked in.

import { type Alias, validateAlias } from '../../state/generated/alias.js';
import type { Place, Project } from '../core/moment.js';
import { knownProjects, PROJECTS_FILE, readAliases } from '../read/project/known.js';
import { type FolderSeen, learnProjects } from '../read/project/learn.js';
import { Projects } from '../read/project/projects.js';
import { appendRecords, type Journal } from './journal.js';
import type { Store } from './store.js';
import { syncSummaries } from './summaries.js';

export const aliasJournal: Journal<Alias> = {
  name: PROJECTS_FILE,
  isRecord: validateAlias,
  without: (alias, erasure) => (erasure.mentions([alias, `${alias.value}/`]) ? null : alias),
  // It has no tables: `knownProjects` reads the file itself.
  clear: '',
  index: () => undefined,
  afterIndexing: refileLessons,
};

interface Workplace extends Project {
  session: string;
  file: string;
}

export function saveWorkplace(store: Store, { agent, session, project, file, time }: Place): void {
  const insert =
    'INSERT OR IGNORE INTO workplaces (agent, session, project_id, project_path, file, time) VALUES (?, ?, ?, ?, ?, ?)';
  store.sql(insert).run(agent, session, project.id, project.path, file, time);
}

export function listWorkplaces(store: Store): Workplace[] {
  const query =
    "SELECT project_id AS id, project_path AS path, agent || ' ' || session AS session, file FROM workplaces";
  return store.sql<Workplace>(query).all();
}

/** The folders that stored tasks began in or visited. */
export function listFolders(store: Store): Project[] {
  const query = `SELECT project_id AS id, project_path AS path FROM workplaces
    UNION SELECT '', value FROM tasks, json_each(visited) WHERE visited != '[]'`;
  return store.sql<Project>(query).all();
}

/** The folders that are not yet assigned to a project, each with the other folders that its sessions worked in. */
export function unlearntFolders(store: Store): (Project & { companions: string[] })[] {
  const query = `SELECT json_object('id', w.project_id, 'path', w.project_path, 'companions', json_group_array(DISTINCT other.project_path))
    FROM workplaces w INDEXED BY workplaces_unlearnt JOIN workplaces other USING (agent, session) WHERE NOT w.learnt
    GROUP BY w.project_id, w.project_path`;
  return store.records(query);
}

/** Assigns these folders to projects, except those that were forgotten while git was being asked. */
export function saveFoldersSeen(store: Store, seen: FolderSeen[], home: string): void {
  store.write(() => {
    const mark = store.sql('UPDATE workplaces SET learnt = 1 WHERE NOT learnt AND project_id = ? AND project_path = ?');
    const lessons = lessonFolders(store);
    const kept = seen.filter(
      ({ id, path }) => mark.run(id, path).changes > 0 || lessons.some((each) => each.path === path),
    );
    appendRecords(store, aliasJournal, learnProjects(new Projects(readAliases(store.paths)), kept, home));
  });
}

export function lessonFolders(store: Store): Project[] {
  const query =
    "SELECT DISTINCT record ->> 'project_id' AS id, record ->> 'project_path' AS path FROM lessons INDEXED BY lessons_project WHERE status IN ('active', 'archived') AND project != ''";
  return store.sql<Project>(query).all();
}

/** Keeps `lessons.project` at each project's lasting id. */
function refileLessons(store: Store): void {
  const projects = knownProjects(store.paths);
  store.db.function('project_of', (id: unknown, path: unknown) =>
    projects.idOf({ id: String(id), path: String(path) }),
  );
  const lasting = "project_of(record ->> 'project_id', record ->> 'project_path')";
  store.db.exec(`UPDATE lessons SET project = ${lasting} WHERE project != '' AND project != ${lasting}`);
  syncSummaries(store);
}
