import type { Step } from '../../core/moment.js';
import { wordsOfMoment } from '../../core/theme.js';
import type { Store } from '../../store/store.js';
import { type StoredTurn, saveTurn, unreadTurns } from '../../store/turns.js';
import { packSentences, sentencesOf } from '../../text/clauses.js';
import { authorOf } from '../../text/typed.js';
import { EDITED } from './keys.js';
import { tellingCommands } from './steps.js';

/** The user has a command for this already. */
const CALLS_COMMAND = /^[/$][\w:-]+(?: \S+){0,2}$/;

/** Works out the terms of up to `limit` turns that lack them, and returns those. */
export function readTurns(store: Store, limit: number): StoredTurn[] {
  return unreadTurns(store, limit).map(({ seq, session, lines, steps }) => {
    const words = wordsOfMoment({ lines });
    // An earlier release took some programs' words for the user's, and their transcripts may be gone.
    const isTyped = authorOf(words.replaceAll(' ⏎ ', '\n')) === 'person' && !CALLS_COMMAND.test(words);
    const turn = {
      seq,
      session,
      sentences: isTyped ? packSentences(sentencesOf(words)) : '',
      actions: actionsOf(steps).join('\n'),
    };
    saveTurn(store, turn);
    return turn;
  });
}

/** Each once, in the order of their last runs. */
function actionsOf(steps: Step[]): string[] {
  const hasEdits = steps.some(({ kind }) => kind === 'edit');
  const names = tellingCommands(steps).flatMap(({ kind, name }) => (kind === 'look' ? [] : name.join(' ')));
  return [...names.filter((name, at) => names.lastIndexOf(name) === at), ...(hasEdits ? [EDITED] : [])];
}
