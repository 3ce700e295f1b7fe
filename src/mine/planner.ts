import type { Theme } from '../core/theme.js';
import { MINUTE_MS } from '../core/time.js';
import type { Workspace } from '../core/workspace.js';
import { topThemes } from '../find/themes/load.js';
import type { Gate } from './backends/gate.js';
import type { Route } from './backends/routes.js';
import { miningInstructions } from './instructions.js';
import { type Batch, ledgerIdsOf, packBatch } from './pack.js';

/** The least that holds the brief instructions and a moment. A budget too small for it stops the pass. */
const MIN_PROMPT_CHARS = 2000;
/** Further down, most themes are noise. Their turns are shown one by one. */
const THEMES = 24;

/** Hands out the prompts of one pass, each moment once. A real pass and --dry-run share it. */
export class Planner {
  readonly instructions: string;
  private readonly promptChars: number;
  private readonly taken = new Set<string>();
  private readonly themes: Theme[];

  constructor(private readonly gate: Gate) {
    this.promptChars = Math.max(MIN_PROMPT_CHARS, gate.budget.promptChars());
    this.themes = topThemes(gate.store, THEMES);
    this.instructions = miningInstructions(gate.workspace.config, this.promptChars, gate.redact);
  }

  /** The best prompt that any of these destinations has waiting. */
  next<Destination extends { route: Route }>(
    destinations: Destination[],
    isDue: (batch: Batch) => boolean,
  ): { destination: Destination; batch: Batch } | null {
    const { instructions, promptChars, taken, gate, themes } = this;
    const packing = { gate, themes, instructions, promptChars, taken, settledBy: settledBy(gate.workspace) };
    const [best] = destinations
      .flatMap((destination) => {
        const batch = packBatch({ ...packing, route: destination.route });
        return batch && isDue(batch) ? [{ destination, batch }] : [];
      })
      .sort((a, b) => worth(b.batch) - worth(a.batch));
    for (const id of best ? ledgerIdsOf(best.batch) : []) taken.add(id);
    return best ?? null;
  }

  release(batch: Batch): void {
    for (const id of ledgerIdsOf(batch)) this.taken.delete(id);
  }
}

export function settledBy({ config, host }: Workspace): number {
  return host.now() - config.settle_minutes * MINUTE_MS;
}

/** Themes come before any single moment, whichever route has them. */
function worth({ moments, themes }: Batch): number {
  if (themes.length > 0) return Number.MAX_SAFE_INTEGER;
  return (
    moments.reduce((sum, moment) => sum + (moment.suspectAmong === null ? moment.priority : 0), 0) / moments.length
  );
}
