import type { Lesson } from '../../state/generated/lesson.js';
import type { ThemeFact } from '../../state/generated/theme.js';
import type { Moment, Provenance } from './moment.js';

/** The origin of a turn that only an agent's prompt history holds. Nothing shows who served it, so it is never sent. */
export const HISTORY_ORIGIN = 'history';

/** Something that the user typed. One that outlived the index has no lines but their own. */
export interface Turn extends Moment {
  words: string;
  /** The ids of the themes that the model put it in. Null if it did not sort it. */
  themes: string[] | null;
  /** No model has answered for it yet, or `--remine` asks again. */
  isOpen: boolean;
  /** When it was read, and when its task last changed. */
  added: number;
  quietSince: number;
}

export interface ThemeTurn extends Turn {
  /** The part of its words that says the theme. */
  quote: string;
  /** A model has yet to sort it, and only its words have put it here. */
  waits: boolean;
}

/** One thing that the user asks for, in any wording. */
export interface Theme {
  id: string;
  /** Every id that leads to it, `id` first. */
  ids: string[];
  label: string;
  /** Where the label came from. It is empty for a label that is one of the turns' own sentences. */
  labelFrom: Provenance[];
  /** The id that the model gave it. It is text of the same origin as the label. */
  name: string | undefined;
  /** A request is a routine job. A wish says how any job should be done. */
  kind: 'request' | 'wish';
  sortedBy: 'model' | 'words';
  dismissed: boolean;
  /** The user has often asked for the opposite of its words too. */
  isContested: boolean;
  /** Undefined until a model has compared it with the user's instructions. */
  written: ThemeFact['written'];
  /** Oldest first. */
  turns: ThemeTurn[];
  sessions: number;
  /** The installed lessons that it is the theme of. */
  lessons: Lesson[];
  /** Its id is journalled with its turns, and so lasts. */
  isAnchored: boolean;
}

/** What the person typed in a moment. */
export function wordsOfMoment({ lines }: Pick<Moment, 'lines'>): string {
  return lines.find(([role]) => role === 'user')?.[1] ?? '';
}
