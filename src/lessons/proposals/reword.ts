// When the user keeps saying what their instructions say already, writing it once more will not help. The offer is
// to edit that very line, unless a check is on offer for it.

import { isUtf8 } from 'node:buffer';
import { basename, dirname } from 'node:path';
import type { Evidence } from '../../../state/generated/candidate.js';
import { textOf } from '../../agents/instructions/disk.js';
import type { Statement } from '../../agents/instructions/lines.js';
import { Instructions } from '../../agents/instructions/written.js';
import { digest } from '../../core/digest.js';
import { groupBy } from '../../core/group.js';
import { provenanceOf } from '../../core/material.js';
import type { Workspace } from '../../core/workspace.js';
import { citeTurn, coversOf, themesOf } from '../../mine/themes.js';
import { findOwnRepository } from '../../read/project/identify.js';
import { exclusionsOf } from '../../read/project/known.js';
import { eligibleCandidates, listCandidates } from '../../store/candidates.js';
import { hashOf } from '../../store/changes.js';
import type { Store } from '../../store/store.js';
import { listProposals } from '../../store/tracking.js';
import { createRedactor } from '../../text/redact/redact.js';
import { isRepeat } from '../report/repeats.js';
import { readOwnSkill } from '../review/proposal-target.js';
import type { Offer } from './offer.js';

const THEMES = 20;
const MIN_SESSIONS = 2;
const STRESS = 'IMPORTANT, and often missed';
const MARKS = /^\s*(?:>\s*)*(?:[-+*|]\s+|\d+[.)]\s+)?(?:\[[ x]\]\s+)?/;

interface Repeated {
  statement: Statement;
  evidence: Evidence[];
  /** A check or a lesson deals with it. */
  isTaken: boolean;
}

/** The line that was said again most comes first. */
export function offerRewordings(store: Store, workspace: Workspace): Offer[] {
  const exclusions = exclusionsOf(workspace);
  const applied = listProposals(store).flatMap(({ status, proposal }) =>
    status === 'installed' && proposal.kind === 'reword' ? proposal.items.map(({ added }) => added) : [],
  );
  const byLine = groupBy(findRepeated(store, workspace), ({ statement }) => `${statement.file}:${statement.line}`);
  return [...byLine.values()]
    .filter((group) => !group.some(({ isTaken, statement }) => isTaken || statement.isSummary))
    .flatMap((group) => {
      const said = group
        .flatMap(({ evidence }) => evidence)
        .filter((each) => !exclusions.coversAny(provenanceOf(each)));
      const evidence = [...new Map(said.map((each) => [each.session_id, each])).values()];
      return evidence.length < MIN_SESSIONS ? [] : offerFor(workspace, (group[0] as Repeated).statement, evidence);
    })
    .filter(({ proposal }) => !applied.some((text) => text.includes(proposal.items[0].removed.trim())))
    .sort((a, b) => b.proposal.basis.length - a.proposal.basis.length);
}

function findRepeated(store: Store, workspace: Workspace): Repeated[] {
  const instructions = new Instructions(store, workspace);
  const ofThemes = themesOf(store, workspace)
    .themes.filter((each) => isRepeat(each) && !each.dismissed)
    .slice(0, THEMES)
    .flatMap((theme) => {
      const statement = instructions.findForTheme(theme);
      if (!statement) return [];
      const isTaken = coversOf(store, theme).some(({ status }) => status === 'installed' || status === 'pending');
      return { statement, evidence: theme.turns.map(citeTurn), isTaken };
    });
  const candidates = [
    ...eligibleCandidates(store, workspace.config),
    ...listCandidates(store, 'pending'),
    ...listCandidates(store, 'installed'),
  ];
  const ofCandidates = candidates.flatMap((candidate) => {
    const statement = instructions.findForCandidate(candidate);
    const evidence = candidate.evidence.filter(({ voice }) => voice === 'user');
    return statement ? { statement, evidence, isTaken: candidate.status !== 'scratch' || !!candidate.check } : [];
  });
  return [...ofThemes, ...ofCandidates];
}

function offerFor({ config, host }: Workspace, statement: Statement, evidence: Evidence[]): Offer[] {
  const { file: path, line } = statement;
  const bytes = readOwnSkill(path);
  const removed = bytes && isUtf8(bytes) ? textOf(bytes).split('\n')[line - 1] : undefined;
  // A line that holds a secret must not be copied into the queue.
  if (!removed || createRedactor(config)(removed) !== removed) return [];
  const { project: project_path, project_id = '' } = evidence[0] as Evidence;
  const scope = findOwnRepository(dirname(path), host.home) ? 'project' : 'global';
  return [
    {
      title: `Reword ${basename(path)} line ${line}, which you keep having to say`,
      proposal: {
        kind: 'reword',
        reason: 'Writing it a second time would not help. Edit the new line so that it says when it applies, and why.',
        targets: [{ name: basename(path), hash: hashOf(bytes) as string, path, form: 'rule' }],
        items: [{ target: 0, field: 'line', line, removed, added: stressed(removed, statement) }],
        basis: evidence.map(({ session_id: session }) => digest(session)),
      },
      lesson: { id: digest(removed), category: 'preference', scope, project_id, project_path },
      evidence,
    },
  ];
}

function stressed(line: string, { text, isCode }: Statement): string {
  if (isCode) return /\s# /.test(line) ? line.replace(/(?<=\s# )/, `${STRESS}: `) : `${line}  # ${STRESS}`;
  // Several sentences may share the line.
  const start = /[.!?] $/.test(line.slice(0, Math.max(0, line.indexOf(text)))) ? line.indexOf(text) : undefined;
  const at = start ?? MARKS.exec(line)?.[0].length ?? 0;
  return `${line.slice(0, at)}${STRESS}: ${line.slice(at)}`;
}
