import type { Overview } from '../reading.js';
import type { Kept, Step, ViewName } from './kept.js';
import type { Call } from './transport.js';

/** What every part of the page is handed. */
export interface Page {
  call: Call;
  overview: Overview;
  confirmsRisks: boolean;
  kept: Kept;
  refresh(): Promise<void>;
  /** Says what was done, offers to undo it, and refreshes. */
  announce(message: string, step: Step): Promise<void>;
  /** Goes to a view as it was left, or to one item of it. Back returns. */
  open(view: ViewName, id?: string): void;
}

export interface Part {
  element: HTMLElement;
  refresh(): Promise<void>;
}

export interface View extends Part {
  /** Moves the selection in its list. */
  step?(by: number): void;
}
