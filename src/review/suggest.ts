import { existsSync } from 'node:fs';
import type { Form, Scope } from '../../state/generated/lesson.js';
import { FORMS } from '../forms/table.js';
import type { Candidate } from '../model/candidate.js';
import { sharedOf } from './shared.js';

/** A rule is read in every session, so it has to be short. */
const MAX_RULE_CHARS = 800;
const STEPS_OF_A_PROCEDURE = 3;

/** What an interactive surface preselects: a rule for a standing preference, a memory for a fact, else a skill. */
export function suggestInstall(candidate: Candidate): { form: Form; scope: Scope } {
  const { category, body, scope, source, memory } = candidate;
  const shared = sharedOf(candidate);
  if (shared) return { form: shared.form, scope: shared.scope };
  if (candidate.kind === 'proposal') {
    const { kind, targets } = candidate.proposal;
    return { form: kind === 'make_rule' ? 'rule' : (targets[0]?.form ?? 'skill'), scope };
  }
  // What was recorded as a memory stays one, whatever its category and however many steps it has.
  const isFact = memory !== undefined || (category === 'domain' && !isProcedure(body));
  const form = isFact ? 'memory' : suitsRule(candidate) ? 'rule' : 'skill';
  const hasProject = FORMS[form].place ? existsSync(source.project) : source.project !== '';
  return { form, scope: hasProject ? scope : 'global' };
}

export function suitsRule({ category, body }: Pick<Candidate, 'category' | 'body'>): boolean {
  return (category === 'preference' || category === 'guardrail') && body.length <= MAX_RULE_CHARS && !isProcedure(body);
}

function isProcedure(body: string): boolean {
  return (body.match(/^ *\d+[.)] /gm)?.length ?? 0) >= STEPS_OF_A_PROCEDURE;
}
