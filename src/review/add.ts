import { randomUUID } from 'node:crypto';
import { FORMS } from '../forms/table.js';
import type { Own } from '../model/candidate.js';
import { BY_USER } from '../model/candidate.js';
import { digest } from '../model/digest.js';
import { UsageError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import type { Store } from '../store/store.js';
import { capitalize } from '../text/cut.js';
import { applyEdits, checkEdits } from './edits.js';
import { install } from './install.js';
import type { Installed, InstallOptions } from './install-types.js';

/** Installs a lesson of the user's own. A project's lesson is for `options.project`, else for `cwd`. */
export function addLesson(store: Store, workspace: Workspace, cwd: string, options: InstallOptions): Installed {
  const edits = checkEdits(options.edits);
  const { name, body } = edits;
  if (!name || !body) throw new UsageError('A new lesson needs "name" and "body".');
  const title = edits.title ?? capitalize(name.replaceAll('-', ' '));
  const text = applyEdits({ name, title, description: title, trigger: '', body, tags: [] }, edits);
  const own: Own = {
    kind: 'own',
    id: digest(randomUUID()).slice(0, 12),
    key: text.name,
    created: new Date(workspace.host.now()).toISOString(),
    ...text,
    category: FORMS[options.form ?? 'skill'].load === 'named' ? 'workflow' : 'preference',
    scope: 'global',
    source: { project: '', session_id: '', segment: '', backend: BY_USER },
    status: 'scratch',
    surfaced: false,
    edited: true,
    occurrences: 0,
    evidence: [],
  };
  const project = options.project ?? (options.scope && options.scope !== 'global' ? cwd : undefined);
  return install(store, workspace, own, { ...options, project });
}
