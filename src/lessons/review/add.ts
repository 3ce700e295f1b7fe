import { randomUUID } from 'node:crypto';
import { FORMS } from '../../agents/forms/table.js';
import { BY_USER, type Own } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { UsageError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import type { Store } from '../../store/store.js';
import { capitalize, head } from '../../text/cut.js';
import { applyEdits, checkEdits } from './edits.js';
import { type Installed, type InstallOptions, install } from './install.js';

const DESCRIPTION_CHARS = 300;

/** Installs a lesson of the user's own. A project's lesson is for `options.project`, else for `cwd`. */
export function addLesson(store: Store, workspace: Workspace, cwd: string, options: InstallOptions): Installed {
  const edits = checkEdits(options.edits);
  const { name, body } = edits;
  if (!name || !body) throw new UsageError('A new lesson needs "name" and "body".');
  const title = edits.title ?? capitalize(name.replaceAll('-', ' '));
  // A memory arrives only by recall, which does not read the body, and a name alone gives it too little to match.
  const description = (options.form === 'memory' && !edits.title && openingOf(body)) || title;
  const text = applyEdits({ name, title, description, trigger: '', body, tags: [] }, edits);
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
  return store.write(() => install(store, workspace, own, { ...options, project }));
}

/** The first paragraph of prose, on one line. Empty if code comes first. */
function openingOf(body: string): string {
  const [prose = ''] = body.split(/```|~~~/);
  const [first = ''] = prose
    .replace(/^#+ .*/gm, '')
    .trim()
    .split(/\n\s*\n/);
  return head(first.trim().replace(/\s+/g, ' '), DESCRIPTION_CHARS);
}
