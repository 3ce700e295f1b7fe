import { injectionJournal, observationJournal } from './activity.js';
import { candidateJournal } from './candidates.js';
import { decisionJournal } from './decisions.js';
import type { Journal } from './journal.js';
import { usageJournal } from './ledger.js';
import { lessonJournal } from './lessons.js';
import { aliasJournal } from './projects.js';
import { themeJournal } from './themes.js';
import { tombstoneJournal } from './tombstones.js';
import { turnJournal } from './turns.js';

/** In the order in which they are indexed. */
export const JOURNALS: readonly Journal<unknown>[] = [
  tombstoneJournal,
  injectionJournal,
  usageJournal,
  candidateJournal,
  decisionJournal,
  lessonJournal,
  aliasJournal,
  themeJournal,
  turnJournal,
  observationJournal,
];
