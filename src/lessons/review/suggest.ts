import type { Lesson } from '../../../state/generated/lesson.js';
import type { Candidate } from '../../core/candidate.js';
import { namesRepository } from '../../mine/score/scope.js';
import { sharedOf } from './outside.js';

/** A rule is read in every session, so it has to be short. */
const MAX_RULE_CHARS = 800;
const STEPS_OF_A_PROCEDURE = 3;

type Place = Pick<Lesson, 'form' | 'scope'>;

/** What a bare install takes. A project's lesson is private, since sharing it with the team is a choice. */
export function usualPlace(candidate: Candidate): Place {
  const { form = 'skill', scope, source } = candidate;
  const shared = sharedOf(candidate);
  if (shared?.updates) return { form: shared.form, scope: shared.scope };
  const isLocal = scope === 'project' && (shared !== undefined || source.project !== '');
  return { form, scope: isLocal ? 'private' : 'global' };
}

/** The form and scope that suit a candidate. Every review surface starts with them selected. */
export function suggestInstall(candidate: Candidate): Place {
  if (candidate.kind === 'outside') return usualPlace(candidate);
  const { category, body, memory, source, evidence } = candidate;
  if (candidate.kind === 'proposal') {
    const { kind, targets } = candidate.proposal;
    return { form: kind === 'make_rule' ? 'rule' : (targets[0]?.form ?? 'skill'), scope: candidate.scope };
  }
  // What was recorded as a memory stays one, whatever its category and however many steps it has.
  const isFact = memory !== undefined || (category === 'domain' && !isProcedure(body));
  const form = (!memory && candidate.form) || (isFact ? 'memory' : suitsRule(candidate) ? 'rule' : 'skill');
  // An edit may leave a lesson global although it names one project's own things.
  const projects = new Set(evidence.map(({ project, project_id: id }) => id || project));
  const isLocal = source.project !== '' && projects.size === 1 && namesRepository(candidate);
  return { form, scope: isLocal ? 'private' : usualPlace(candidate).scope };
}

export function suitsRule({ category, body }: Pick<Candidate, 'category' | 'body'>): boolean {
  return (category === 'preference' || category === 'guardrail') && body.length <= MAX_RULE_CHARS && !isProcedure(body);
}

function isProcedure(body: string): boolean {
  return (body.match(/^ *\d+[.)] /gm)?.length ?? 0) >= STEPS_OF_A_PROCEDURE;
}
