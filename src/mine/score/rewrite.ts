// A rewrite is held to the same checks as any draft, against the excerpts that its candidate rests on.

import type { Evidence } from '../../../state/generated/candidate.js';
import type { Config } from '../../../state/generated/config.js';
import type { Draft } from '../../../state/generated/draft.js';
import type { Mined } from '../../core/candidate.js';
import { lackOfGrounds } from '../../core/eligibility.js';
import { placeOf } from '../../core/material.js';
import type { Moment, MomentLine, Role } from '../../core/moment.js';
import { knownProjects } from '../../read/project/known.js';
import { saveCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { type Admission, toCandidate } from './admit.js';
import { createVerifier, mergeEvidence } from './evidence.js';
import { foldInto } from './merge.js';
import { findRelatives, recordConflicts } from './repeats.js';
import { scopeOf } from './scope.js';
import { scoreInStore } from './score.js';

/** True if the candidate now has the new text, and was not merged into another. */
export function admitRewrite(
  store: Store,
  config: Config,
  known: Mined,
  { draft: written, backend, now, vet }: { draft: Draft } & Required<Pick<Admission, 'backend' | 'now' | 'vet'>>,
): boolean {
  // Ignore the rewrite's check: only the existing one has been back-tested.
  const { check: _, ...draft } = written;
  const moments = known.evidence.map(toMoment);
  const verified = createVerifier(moments)(draft.evidence ?? []);
  const [fresh] = vet([toCandidate(draft, verified, { backend, moments, now })]);
  if (!fresh || lackOfGrounds(fresh) !== null || !known.judge) return false;

  // All of the old evidence stays, since the model saw it, and it decides where the new text may go.
  const evidence = mergeEvidence(known.evidence, fresh.evidence);
  const { id, created, surfaced, source, judge } = known;
  const rewritten = scoreInStore(store, {
    ...known,
    ...fresh,
    id,
    created,
    surfaced,
    evidence,
    updated: fresh.created,
    source: { ...source, backend },
    signals: { ...known.signals, ...fresh.signals },
    scope:
      known.check || known.scope === 'project'
        ? known.scope
        : scopeOf(knownProjects(store.paths), { ...fresh, evidence }),
    judge: { ...judge, rewrites: (judge.rewrites ?? 0) + 1 },
  });
  saveCandidates(store, [rewritten]);

  const { repeats, opposites } = findRelatives(store, config, rewritten);
  const twin = repeats.find((other) => other.id !== id && lackOfGrounds(other) === null);
  if (twin) foldInto(store, twin, rewritten);
  else recordConflicts(store, id, opposites);
  return twin === undefined;
}

/** The index may have lost the moment, but the evidence holds its lines as `renderLines` wrote them. */
function toMoment(entry: Evidence): Moment {
  const { quote, voice = 'agent', context } = entry;
  const lines = (context?.split('\n') ?? []).flatMap((line): MomentLine[] => {
    const [, role, text] = /^([A-Z]+): (.*)$/s.exec(line) ?? [];
    return role && text ? [[role.toLowerCase() as Role, text]] : [];
  });
  return {
    ...placeOf(entry),
    id: entry.moment ?? '',
    lines: [...lines, [voice, quote]],
    task: '',
    kind: 'said',
    priority: 0,
    extent: 0,
  };
}
