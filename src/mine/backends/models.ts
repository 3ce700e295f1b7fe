import type { BackendOptions, TokenCounts } from './backend.js';

/** US dollars per million tokens. */
export type Rates = TokenCounts;

/** For a model whose price is not known: above most, so that `max_usd_per_day` still binds. */
export const UNKNOWN_RATES: Rates = { input: 5, output: 30 };

/**
 * Anthropic's list prices of December 2026; the first match counts. No prompt is cached, so there is no rate for that.
 * A bare family name may mean an older version, and has that one's price.
 */
const CLAUDE_RATES: [RegExp, Rates][] = [
  [/haiku-5[-.]5/i, { input: 0.1, output: 0.5 }],
  [/haiku/i, { input: 1, output: 5 }],
  [/sonnet-5/i, { input: 2, output: 10 }],
  [/sonnet/i, { input: 3, output: 15 }],
  [/opus-5[-.]5/i, { input: 4, output: 20 }],
  [/opus-(?:5|4[-.][5-9])|^opus\b/i, { input: 5, output: 25 }],
  [/fable/i, { input: 10, output: 50 }],
];
/** The highest that any Claude model has cost. */
const TOP_CLAUDE_RATES: Rates = { input: 15, output: 75 };

export function listModels(
  config: BackendOptions['config'],
  defaultModel: string | null = null,
  defaultFallbacks: string[] = [],
): (string | null)[] {
  return [...new Set([config.model ?? defaultModel, ...(config.model_fallbacks ?? defaultFallbacks)])];
}

export function findClaudeRates(model: string | null): Rates {
  return CLAUDE_RATES.find(([family]) => family.test(model ?? ''))?.[1] ?? TOP_CLAUDE_RATES;
}

export function priceTokens(tokens: TokenCounts, rates: Rates): number {
  return (tokens.input * rates.input + tokens.output * rates.output) / 1e6;
}
