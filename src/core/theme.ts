import type { Moment } from './moment.js';

/** The origin of a turn that only an agent's prompt history holds. Nothing shows who served it, so it is never sent. */
export const HISTORY_ORIGIN = 'history';

/** One thing that the user asks for in several sessions. */
export interface Theme {
  id: string;
  /** In the user's own words. */
  label: string;
  /** How clearly its turns ask for something, from 0 to 1. */
  quality: number;
  /** What was decided of it, and by whom. */
  verdict?: 'kept' | 'dismissed' | undefined;
  by?: 'user' | 'model' | undefined;
  sessions: number;
  turns: number;
  /** The clearest turn of each session, clearest first. A large theme has only some. */
  sample: ThemeTurn[];
}

export interface ThemeTurn extends Moment {
  /** The sentence in which the user says it. */
  quote: string;
  /** Higher where that sentence says this and little else. */
  clarity: number;
}

/** What the person typed in a said moment. Empty if a script spoke. */
export function wordsOfMoment({ lines }: Pick<Moment, 'lines'>): string {
  return lines.find(([role]) => role === 'user')?.[1] ?? '';
}
