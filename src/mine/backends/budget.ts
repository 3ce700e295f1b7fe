import type { Config } from '../../../state/generated/config.js';
import { countEmbeddingsToday } from '../../store/embeddings.js';
import { dayOf, readSpend, recentCalls, type Spend } from '../../store/ledger.js';
import type { Store } from '../../store/store.js';
import type { Backend } from './backend.js';
import { contextTokens } from './http/local.js';

/** Transcripts run at about four bytes a token. Three errs on the side of the budget. */
const BYTES_PER_TOKEN = 3;
/** A reasoning model’s thinking counts against it. */
const MAX_OUTPUT_TOKENS = 8000;
const CALLS_LEARNED_FROM = 8;

export type Cost = Pick<Spend, 'tokens' | 'usd'>;

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** The limits of one run. The day's are read from the ledger each time, so they survive a restart. */
export class Budget {
  readonly outputTokens: number;
  /** The most that one prompt and its reply may come to. */
  private readonly callTokens: number;

  constructor(
    private readonly store: Store,
    private readonly config: Config,
    private readonly now: () => number,
    /** Calls in flight count at their reserved cost. */
    readonly spent: Spend = { calls: 0, tokens: 0, usd: 0 },
  ) {
    this.callTokens = Math.min(config.max_tokens_per_run || Infinity, contextTokens(config));
    this.outputTokens = Math.min(MAX_OUTPUT_TOKENS, Math.ceil(this.callTokens / 4));
  }

  /** The size of prompt to aim for: `max_prompt_chars`, unless a whole run's tokens or the model's context would not cover that. */
  promptChars(): number {
    const tokens = this.callTokens - this.outputTokens;
    return Math.min(this.config.max_prompt_chars, Math.floor(tokens * BYTES_PER_TOKEN * 0.9));
  }

  callsLeft(): number {
    const { max_calls_per_run: perRun, max_calls_per_day: perDay } = this.config;
    return Math.max(0, Math.min(perRun - this.spent.calls, perDay - this.callsToday()));
  }

  /** The most that a call should cost: its estimate, or more if this backend has charged more today. */
  worstCase(backend: Backend, model: string | null, prompt: string): Cost {
    const tokens = { input: estimateTokens(prompt), output: this.outputTokens };
    const [today] = dayOf(this.now());
    const reported = recentCalls(this.store, backend.name, CALLS_LEARNED_FROM, this.now()).filter(
      (call) => !call.estimated && call.time >= today,
    );
    const inThisRun = reported.slice(0, this.spent.calls);
    return {
      tokens: Math.max(tokens.input + tokens.output, ...inThisRun.map((call) => call.tokens)),
      usd: Math.max(backend.price(tokens, model), ...reported.map((call) => call.usd)),
    };
  }

  /** The config key that forbids a call of this cost, or null. */
  limitHitBy(cost: Cost): string | null {
    return this.callLimitWithin(0) ?? this.spendLimitHitBy(cost);
  }

  /** The config key that leaves no more than this many calls, or null. */
  callLimitWithin(calls: number): string | null {
    if (this.callsToday() + calls >= this.config.max_calls_per_day) return 'max_calls_per_day';
    return this.spent.calls + calls >= this.config.max_calls_per_run ? 'max_calls_per_run' : null;
  }

  /** The limits in tokens and dollars alone, which are those that hold for embeddings. */
  spendLimitHitBy(cost: Cost): string | null {
    const { config, spent } = this;
    const today = readSpend(this.store, this.now());
    if (config.max_tokens_per_run > 0 && spent.tokens + cost.tokens > config.max_tokens_per_run)
      return 'max_tokens_per_run';
    return config.max_usd_per_day > 0 && today.usd + cost.usd > config.max_usd_per_day ? 'max_usd_per_day' : null;
  }

  reserve(cost: Cost, calls = 1): void {
    this.spent.calls += calls;
    this.settle({ tokens: 0, usd: 0 }, cost);
  }

  settle(reserved: Cost, actual: Cost): void {
    this.spent.tokens += actual.tokens - reserved.tokens;
    this.spent.usd += actual.usd - reserved.usd;
  }

  private callsToday(): number {
    return readSpend(this.store, this.now()).calls - countEmbeddingsToday(this.store, this.now());
  }
}
