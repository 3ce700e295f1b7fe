// Whether a statement in the user's instructions says what a lesson or a theme asks for, where no model has decided.
// A wrong match hides a new lesson, and a missed one only offers an old one again. So every word must be there.

import { readSentence } from '../../text/clauses.js';
import { findObstacle } from '../../text/relation/opposition.js';
import { type Profile, profileOf } from '../../text/relation/profile.js';
import { termsOf } from '../../text/terms.js';
import type { Statement } from './lines.js';

/** How much of a statement has to be about the wish: of an order, and of a mere fact. With less, it only mentions it. */
const ON_TOPIC = { order: 0.25, fact: 0.75 };

/** The statement that says one of the wishes, the most insistent first. `details` is what else their lesson says. */
export function findSaying(wishes: string[], statements: Statement[], details = ''): Statement | undefined {
  const matches = wishes.flatMap((wish) => {
    const { terms, values } = readSentence(wish);
    const known = new Set([...terms, ...termsOf(details)]);
    return statements.filter(({ text, terms: own, contextTerms, force }) => {
      const holdsAll =
        terms.every((term) => own.has(term) || contextTerms.has(term)) &&
        values.every((value) => text.toLowerCase().includes(value));
      if (!holdsAll || terms.length + values.length < (force > 0 ? 1 : 2)) return false;
      const share = [...own].filter((term) => known.has(term)).length / own.size;
      if (share < (force > 0 && terms.length > 1 ? ON_TOPIC.order : ON_TOPIC.fact)) return false;
      // Allow a substitution, since the statement holds every word of the wish.
      return [null, 'substitution'].includes(findObstacle(asLesson(wish), asLesson(text)));
    });
  });
  return matches.sort((a, b) => b.force - a.force || a.terms.size - b.terms.size)[0];
}

function asLesson(text: string): Profile {
  return profileOf({ name: '', title: text, description: '', body: text });
}
