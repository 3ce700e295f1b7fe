import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import { digest } from '../../core/digest.js';
import { sessionKey } from '../../core/session-key.js';
import { type Offer, targetOf } from '../../mine/edit/offer.js';
import { namesRepository } from '../../mine/score/scope.js';
import { lastPart } from '../../read/project/paths.js';
import { plural } from '../../text/cut.js';
import type { TrackRecord } from '../report/records.js';

/** For a project's lesson that the user has said in another project since they chose its scope. */
export function offerWidening({ lesson, installed, elsewhere }: TrackRecord): Offer[] {
  const said = elsewhere.filter(
    ({ time, project }) => Date.parse(time) >= installed && !project.startsWith(UNKNOWN_FOLDER),
  );
  const sessions = [...new Set(said.map((each) => digest(sessionKey(each))))];
  if (sessions.length === 0) return [];
  const projects = new Set(said.map(({ project_id: id }) => lastPart(id)));
  const caution = namesRepository(lesson) ? ' It names files or tasks that other projects may lack.' : '';
  return [
    {
      title: `Use ${lesson.name} in every project`,
      lesson,
      scope: 'global',
      proposal: {
        kind: 'widen',
        reason: `It is installed for one project, and you said it in ${plural(sessions.length, 'session')} of ${plural(projects.size, 'other project')}.${caution}`,
        targets: [targetOf(lesson)],
        items: [{ target: 0, field: 'scope', removed: lesson.scope, added: 'global' }],
        basis: sessions,
      },
    },
  ];
}
