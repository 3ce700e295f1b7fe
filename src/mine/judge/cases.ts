// Chooses the past work that a lesson is replayed against: times when the user had to say it.

import type { Candidate } from '../../core/candidate.js';
import { materialOfMoment } from '../../core/material.js';
import type { Moment } from '../../core/moment.js';
import { sampleOf } from '../../store/themes.js';
import type { JudgeContext } from './prompt.js';

const CASES_PER_LESSON = 3;
const SESSIONS_SEARCHED = 20;

/** Turns of its themes, each from another session. They are the less clear ones, since the lesson was written from the clearest. */
export function casesOf({ themes = [] }: Candidate, { gate, destination }: JudgeContext): Moment[] {
  return themes
    .flatMap((id) => sampleOf(gate.store, id, SESSIONS_SEARCHED))
    .filter((turn) => gate.allows(destination.route, materialOfMoment(turn)))
    .slice(-CASES_PER_LESSON);
}
