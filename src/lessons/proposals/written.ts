// Offers the lines of the user's own instructions that do not work, where no model writes edits.

import { basename } from 'node:path';
import type { Evidence } from '../../../state/generated/candidate.js';
import { isNewerThan } from '../../agents/instructions/had.js';
import type { Statement } from '../../agents/instructions/lines.js';
import type { Instructions } from '../../agents/instructions/written.js';
import type { Proposed } from '../../core/candidate.js';
import { placeOf } from '../../core/material.js';
import { countSessionsIn } from '../../core/session-key.js';
import type { Workspace } from '../../core/workspace.js';
import { findCause } from '../../find/mistakes/cause.js';
import { fileEdit, type Offer } from '../../mine/edit/offer.js';
import { citeFailure, isDismissed, mistakesOf } from '../../mine/mistakes.js';
import { citeTurn, coversOf, routesInUse, themesOf } from '../../mine/themes.js';
import { listProposals } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';
import { isRepeat } from '../report/repeats.js';

const MAX_FINDINGS = 20;
const MAX_QUOTES = 20;

/** Each is offered as it stands, for the user to edit. */
export function offerLines(store: Store, workspace: Workspace, instructions: Instructions): Offer[] {
  if (workspace.config.max_calls_per_run === 0 || routesInUse(workspace).length > 0) return [];
  const applied = listProposals(store).filter(
    ({ status, proposal }) => status === 'installed' && proposal.kind === 'edit',
  );
  const offerFor = (statement: Statement | undefined, finding: string, evidence: Evidence[]): Offer[] => {
    const file = statement && instructions.ownFile(statement, placeOf(evidence[0] as Evidence));
    const text = statement?.paragraph ?? '';
    if (!file) return [];
    // The user has edited this text, or another line for the same cause, and nothing has happened since.
    const isDealtWith = ({
      proposal: {
        items: [{ added }],
      },
      evidence: cited,
    }: Proposed): boolean =>
      (added !== '' && (added.includes(text) || text.includes(added))) ||
      cited.some(({ moment }) => moment === evidence.at(-1)?.moment);
    if (applied.some(isDealtWith)) return [];
    const reason = `${basename(file.path)} line ${statement.line} ${finding}. Edit the text, and then apply it.`;
    const offer = fileEdit(file, { removed: text, added: text }, reason, evidence.slice(-MAX_QUOTES));
    return offer ? [{ ...offer, sessions: countSessionsIn(evidence) }] : [];
  };
  const ofMistakes = mistakesOf(store, workspace)
    .filter((mistake) => !isDismissed(store, mistake))
    .slice(0, MAX_FINDINGS)
    .flatMap((mistake) => {
      const finding = `asks for what failed in ${plural(mistake.sessions, 'session')}`;
      return offerFor(findCause(mistake, instructions)?.statement, finding, mistake.failures.map(citeFailure));
    });
  const ofThemes = themesOf(store, workspace)
    .themes.filter((each) => isRepeat(each) && !each.dismissed)
    .slice(0, MAX_FINDINGS)
    // A check or a lesson deals with the others.
    .filter((theme) => !coversOf(store, theme).some(({ status }) => status === 'installed' || status === 'pending'))
    .flatMap((theme) => {
      const finding = `says this, and you said it in ${plural(theme.sessions, 'session')}`;
      const statement = instructions.findForTheme(theme);
      if (statement && isNewerThan(theme.turns, statement, workspace.agents)) return [];
      return offerFor(statement, finding, theme.turns.map(citeTurn));
    });
  return [...ofMistakes, ...ofThemes];
}
