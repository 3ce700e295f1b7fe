// What a person has typed, chosen and done in this tab. It outlasts live updates, a change of view and a reload.

import type { Edits } from '../../../state/generated/edits.js';
import type { PageRequest } from '../../../state/generated/request.js';
import type { Done } from '../deciding.js';

const KEY = 'kept-1';

export type ViewName = 'repeats' | 'mistakes' | 'queue' | 'scratch' | 'lessons' | 'dashboard';

export type Chosen = Pick<PageRequest, 'form' | 'scope' | 'agents'>;

export interface Draft {
  /** Only the fields that were typed into, so that a change made elsewhere to any other stays. */
  edits: Edits;
  /** What those fields held before. */
  base: Record<string, unknown>;
}

export interface ListState {
  query: string;
  /** The value of the chosen filter. Empty for the first. */
  show: string;
  selected?: string | undefined;
}

/** The decision that a step made, or the edit that it discarded. */
export type Step = Done | { id: string; draft: Draft };

export interface Kept {
  /** Drafts and choices are keyed by the item's id. */
  drafts: Record<string, Draft>;
  choices: Record<string, Chosen>;
  lists: Partial<Record<ViewName, ListState>>;
  /** Oldest first. */
  steps: (Step & { message: string; view: ViewName })[];
}

/** Change it in place. It is saved when the page goes away. */
export function openKept(): Kept {
  const kept: Kept = {
    drafts: {},
    choices: {},
    lists: {},
    steps: [],
    ...JSON.parse(sessionStorage.getItem(KEY) ?? '{}'),
  };
  const save = (): void => sessionStorage.setItem(KEY, JSON.stringify(kept));
  addEventListener('pagehide', save);
  // A browser may unload a hidden tab without any further event.
  document.addEventListener('visibilitychange', save);
  return kept;
}

export function isUnsaved(draft: Draft | undefined): boolean {
  return Object.keys(draft?.edits ?? {}).length > 0;
}
