// Hands out the prompts of one pass, each item once. A real pass and --dry-run share it.

import { MINUTE_MS } from '../core/time.js';
import type { Workspace } from '../core/workspace.js';
import type { Themes } from '../find/themes/load.js';
import { estimateTokens } from './backends/budget.js';
import type { Gate } from './backends/gate.js';
import type { Route } from './backends/routes.js';
import type { Item, Job } from './job.js';
import { planSorting } from './sort/job.js';
import { themesOf } from './themes.js';
import { type DueMistake, type DueTheme, listDue } from './write/due.js';
import { planWriting } from './write/job.js';

/** The least that holds the brief instructions and a moment. A budget too small for it stops the pass. */
const MIN_PROMPT_CHARS = 2000;
/** The reply grows with the prompt, and lessons are long. */
const MAX_WRITING_CHARS = 44_000;
/** What sorting leaves of a pass's budget, so that its largest themes are written and judged. A small budget leaves less. */
const RESERVE = { calls: 2, tokens: 32_000, share: 0.25 };

export class Planner {
  private readonly taken = new Set<string>();
  private readonly reserve: { calls: number; tokens: number };
  private hasWritten = false;
  /** The prompt that showed the agent's work. */
  private work: Job | undefined;

  constructor(
    private readonly gate: Gate,
    private readonly routes: Route[],
  ) {
    const { max_tokens_per_run: tokens } = gate.workspace.config;
    this.reserve = {
      calls: Math.min(RESERVE.calls, Math.floor(gate.budget.callsLeft() * RESERVE.share)),
      tokens: Math.min(RESERVE.tokens, tokens * RESERVE.share),
    };
  }

  /** Sorting goes first, since the writer should see each theme whole. */
  next<To extends { route: Route }>(open: To[], isDue: (job: Job) => boolean): { destination: To; job: Job } | null {
    const { gate, taken } = this;
    const promptChars = Math.max(MIN_PROMPT_CHARS, gate.budget.promptChars());
    const planning = { gate, promptChars, taken, settledBy: settledBy(gate.workspace) };
    const first = (plan: (route: Route) => Job | null): { destination: To; job: Job } | undefined => {
      const planned = open.flatMap((destination) => {
        const job = plan(destination.route);
        return job && isDue(job) ? { destination, job } : [];
      });
      return planned.sort((a, b) => latestOf(b.job) - latestOf(a.job))[0];
    };
    const write = (route: Route): Job | null => {
      const due = this.due().filter((each) => each.route === route && !taken.has(each.id));
      const room = { route, promptChars: Math.min(promptChars, MAX_WRITING_CHARS) };
      return planWriting({ ...planning, ...room }, this.themes(false), due, !this.work);
    };
    const sorting = first((route) => planSorting({ ...planning, route }, this.themes(true)));
    const writing = sorting && !this.isLastChance(sorting.job) ? undefined : first(write);
    const next = (sorting && !writing?.job.items.some(isCase) ? sorting : writing) ?? null;
    for (const { id } of next?.job.items ?? []) taken.add(id);
    if (next && next === writing) {
      this.hasWritten = true;
      if (next.job.items.some((item) => !isCase(item))) this.work = next.job;
    }
    return next;
  }

  /** Its items may be handed out again. */
  release(job: Job): void {
    for (const { id } of job.items) this.taken.delete(id);
    if (job === this.work) this.work = undefined;
  }

  /** The themes and mistakes that wait for the writer, those of most sessions first. */
  due(): (DueTheme | DueMistake)[] {
    const { routes, gate } = this;
    return routes.length > 0 ? listDue(this.themes(false).themes, routes, gate) : [];
  }

  private isLastChance({ instructions, input }: Job): boolean {
    const { budget } = this.gate;
    const tokens = estimateTokens(instructions + input.text) + budget.outputTokens + this.reserve.tokens;
    const isShort = budget.callsLeft() <= this.reserve.calls || budget.spendLimitHitBy({ tokens, usd: 0 }) !== null;
    return isShort && !this.hasWritten;
  }

  private themes(sortedOnly: boolean): Themes {
    return themesOf(this.gate.store, this.gate.workspace, { routes: this.routes, sortedOnly });
  }
}

export function settledBy({ config, host }: Workspace): number {
  return host.now() - config.settle_minutes * MINUTE_MS;
}

function isCase(item: Item): boolean {
  return 'theme' in item || 'mistake' in item;
}

/** Of two routes, the one with the newest turn goes first. */
function latestOf({ moments }: Job): number {
  return moments.reduce((most, { time }) => Math.max(most, Date.parse(time ?? '') || 0), 0);
}
