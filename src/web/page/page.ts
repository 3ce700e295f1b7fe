// The state that all parts of the page share.

import type { Edits } from '../../../state/generated/edits.js';
import type { PageRequest } from '../../../state/generated/request.js';
import type { Results } from '../api.js';
import type { Done } from '../deciding.js';
import type { Overview } from '../reading.js';
import type { Call } from './transport.js';

const KEY = 'kept-1';

/** What every part of the page is handed. */
export interface Page {
  call: Call;
  overview: Overview;
  confirmsRisks: boolean;
  kept: Kept;
  refresh(): Promise<void>;
  /** Says what was done, offers to undo it, and refreshes. */
  announce(message: string, step: Step): Promise<void>;
  /** Makes a call that decides, and announces it. */
  decide(message: string, method: Deciding, request: PageRequest): Promise<void>;
  /** Goes to a view as it was left, or to one item of it. Back returns. */
  open(view: ViewName, id?: string): void;
}

export interface Part {
  element: HTMLElement;
  refresh(): Promise<void>;
  /** Moves the selection in its list. */
  step?(by: number): void;
}

export type ViewName = 'repeats' | 'mistakes' | 'queue' | 'scratch' | 'lessons' | 'dashboard';

export type Deciding = { [Name in keyof Results]: Results[Name] extends Done ? Name : never }[keyof Results];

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

/** What a person has typed, chosen and done in this tab. It outlasts live updates, a change of view and a reload. */
interface Kept {
  /** Drafts and choices are keyed by the item's id. */
  drafts: Record<string, Draft>;
  choices: Record<string, Chosen>;
  lists: Partial<Record<ViewName, ListState>>;
  /** Oldest first. */
  steps: (Step & { message: string; view: ViewName })[];
}

/** Change it in place. It is saved when the page goes away. */
export function openKept(): Kept {
  const stored = JSON.parse(sessionStorage.getItem(KEY) ?? '{}');
  const kept: Kept = { drafts: {}, choices: {}, lists: {}, steps: [], ...stored };
  const save = (): void => sessionStorage.setItem(KEY, JSON.stringify(kept));
  addEventListener('pagehide', save);
  // A browser may unload a hidden tab without any further event.
  document.addEventListener('visibilitychange', save);
  return kept;
}

export function listState({ lists }: Kept, view: ViewName): ListState {
  lists[view] ??= { query: '', show: '' };
  return lists[view];
}

export function isUnsaved(draft: Draft | undefined): boolean {
  return Object.keys(draft?.edits ?? {}).length > 0;
}

/** The view and the selected item stand in the address, as in #lessons/4f2a. */
export function readAddress(): { view: string; id: string | undefined } {
  const [view = '', id] = location.hash.slice(1).split('/');
  return { view, id: id && (new URLSearchParams(`id=${id}`).get('id') ?? undefined) };
}

export function addressOf(view: ViewName, id?: string): string {
  return `#${view}${id ? `/${encodeURIComponent(id)}` : ''}`;
}
