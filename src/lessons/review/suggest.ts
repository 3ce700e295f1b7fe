import { existsSync } from 'node:fs';
import type { Form, Scope } from '../../../state/generated/lesson.js';
import { FORMS } from '../../agents/forms/table.js';
import type { Candidate } from '../../core/candidate.js';
import { namesRepository } from '../../mine/score/scope.js';
import { findRepository } from '../../read/project/repository.js';
import { sharedOf } from './shared.js';

/** A rule is read in every session, so it has to be short. */
const MAX_RULE_CHARS = 800;
const STEPS_OF_A_PROCEDURE = 3;

/** The form and scope that suit a candidate. Every review surface starts with them selected. */
export function suggestInstall(candidate: Candidate): { form: Form; scope: Scope } {
  const { category, body, memory } = candidate;
  const shared = sharedOf(candidate);
  if (shared) return { form: shared.form, scope: shared.scope };
  if (candidate.kind === 'proposal') {
    const { scope } = candidate;
    const { kind, targets } = candidate.proposal;
    return { form: kind === 'make_rule' ? 'rule' : (targets[0]?.form ?? 'skill'), scope };
  }
  // What was recorded as a memory stays one, whatever its category and however many steps it has.
  const isFact = memory !== undefined || (category === 'domain' && !isProcedure(body));
  const form = (!memory && candidate.form) || (isFact ? 'memory' : suitsRule(candidate) ? 'rule' : 'skill');
  return { form, scope: scopeOf(candidate, form) };
}

/** An edit, or an earlier version's miner, may leave a lesson global although it names one project's own things. */
function scopeOf(candidate: Candidate, form: Form): Scope {
  const { scope, source, evidence } = candidate;
  if (source.project === '') return 'global';
  const projects = new Set(evidence.map(({ project, project_id: id }) => id || project));
  if (namesRepository(candidate)) return projects.size === 1 ? 'project' : scope;
  // Files cannot be written into a project that is not on this machine, so suggest global instead.
  const isHere = existsSync(source.project) || findRepository(source.project) !== null;
  return isHere || !FORMS[form].place ? scope : 'global';
}

export function suitsRule({ category, body }: Pick<Candidate, 'category' | 'body'>): boolean {
  return (category === 'preference' || category === 'guardrail') && body.length <= MAX_RULE_CHARS && !isProcedure(body);
}

function isProcedure(body: string): boolean {
  return (body.match(/^ *\d+[.)] /gm)?.length ?? 0) >= STEPS_OF_A_PROCEDURE;
}
